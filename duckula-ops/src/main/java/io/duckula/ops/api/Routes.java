package io.duckula.ops.api;

import io.duckula.common.spec.Kind;
import io.duckula.ops.api.RouteBuilder.Group;
import java.util.ArrayList;
import java.util.List;

/** The one table of routes. */
public final class Routes {
    private static final List<ApiRoute> ALL = declare();

    private Routes() {}

    public static List<ApiRoute> all() {
        return ALL;
    }

    private static List<ApiRoute> declare() {
        List<ApiRoute> routes = new ArrayList<>();
        ConsoleRoutes.declare(new Group(routes::add, "", "console"));
        SpecRoutes.declareAllKinds(new Group(routes::add, ApiRoute.V1, "specs"));
        FleetRoutes.declareOverview(new Group(routes::add, ApiRoute.V1, "overview"));
        RunRoutes.declareOverview(new Group(routes::add, ApiRoute.V1, "runs"));
        for (Kind kind : Kind.values()) {
            Group group = new Group(routes::add, ApiRoute.V1 + "/" + collection(kind), collection(kind));
            Group one = group.under("/{id}");
            new SpecRoutes(kind).declare(group);
            if (kind.isJob()) {
                FleetRoutes.declareJob(one, kind);
                new JobRoutes(kind).declare(one);
            }
            RunRoutes.declare(one, kind);
            switch (kind) {
                case INSTANCE -> BinlogRoutes.declare(one);
                case TASK -> TaskRoutes.declare(one);
                case SERVER -> FleetRoutes.declareServer(one);
                case PLUGIN -> SpecRoutes.declareUpload(one);
                default -> {}
            }
        }
        AccountRoutes.declare(new Group(routes::add, ApiRoute.V1, "accounts"));
        return List.copyOf(routes);
    }

    /** The part of a path that stands for the specs of a kind. */
    static String collection(Kind kind) {
        return switch (kind) {
            case MIDDLEWARE -> "middleware";
            case INDEX -> "indexes";
            case OFFLINE -> "offline-jobs";
            default -> kind.label() + "s";
        };
    }
}
