package io.duckula.demo;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SearchServer;
import java.io.PrintWriter;

/** Orders that exist before the task starts. They are loaded, lose their items to a TRUNCATE, and get them back. */
final class SampleOrders {
    private static final int ORDERS = 100;
    private static final String INDEX = "/demo_orders";
    private static final String WITH_ITEMS =
            "{\"query\":{\"nested\":{\"path\":\"items\",\"query\":{\"match_all\":{}}}}}";
    private static final String ADD_ITEMS = "INSERT INTO test.order_items SELECT id, id, id % 2 + 1 FROM test.orders";

    private enum Stage {
        LOADING,
        REPAIRING,
        DONE
    }

    private final MysqlServer mysql;
    private final SearchServer search;
    private final PrintWriter out;
    private Stage stage = Stage.LOADING;

    private SampleOrders(MysqlServer mysql, SearchServer search, PrintWriter out) {
        this.mysql = mysql;
        this.search = search;
        this.out = out;
    }

    static SampleOrders create(MysqlServer mysql, SearchServer search, PrintWriter out) {
        mysql.execute(
                "CREATE TABLE test.products (id INT PRIMARY KEY, name VARCHAR(40))",
                "CREATE TABLE test.orders (id INT PRIMARY KEY)",
                "CREATE TABLE test.order_items (id INT PRIMARY KEY, order_id INT, product_id INT, KEY (order_id), KEY (product_id))",
                "INSERT INTO test.products VALUES (1, 'Tea'), (2, 'Teapot')",
                "INSERT INTO test.orders WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < "
                        + ORDERS + ") SELECT id FROM n",
                ADD_ITEMS);
        return new SampleOrders(mysql, search, out);
    }

    /** Takes the next step, if the index shows that the last one has arrived. */
    void advance() {
        if (stage == Stage.LOADING && hasOrdersWithItems(ORDERS)) {
            out.printf(
                    "%nThe first load has put %s orders into demo_orders, each built from three tables:%n  %s%n",
                    ORDERS, firstOrder());
            out.printf("Now: TRUNCATE test.order_items. The binlog has no rows for that.%n%n");
            mysql.execute("TRUNCATE test.order_items");
            stage = Stage.REPAIRING;
        } else if (stage == Stage.REPAIRING && hasOrdersWithItems(0)) {
            out.printf("%nThe task has repaired demo_orders by itself. No order has items:%n  %s%n%n", firstOrder());
            mysql.execute(ADD_ITEMS);
            stage = Stage.DONE;
        }
    }

    private boolean hasOrdersWithItems(int count) {
        search.request("POST", INDEX + "/_refresh", "");
        return search.request("POST", INDEX + "/_count", WITH_ITEMS).startsWith("{\"count\":" + count + ",");
    }

    private String firstOrder() {
        return search.request("GET", INDEX + "/_source/1", "");
    }
}
