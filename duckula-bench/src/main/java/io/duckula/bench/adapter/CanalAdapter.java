package io.duckula.bench.adapter;

import com.alibaba.otter.canal.common.AbstractCanalLifeCycle;
import com.alibaba.otter.canal.common.CanalLifeCycle;
import com.alibaba.otter.canal.filter.aviater.AviaterRegexFilter;
import com.alibaba.otter.canal.parse.inbound.mysql.MysqlEventParser;
import com.alibaba.otter.canal.parse.index.MemoryLogPositionManager;
import com.alibaba.otter.canal.parse.support.AuthenticationInfo;
import com.alibaba.otter.canal.protocol.CanalEntry;
import com.alibaba.otter.canal.protocol.position.EntryPosition;
import com.alibaba.otter.canal.sink.CanalEventSink;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** Canal's parser, without its store, server and schema history. Each rows event becomes one protobuf message. */
public final class CanalAdapter extends AbstractCanalLifeCycle implements CanalEventSink<List<CanalEntry.Entry>> {
    public static final String PARALLEL = "parallel";

    /** The name and the password of its user, since Canal cannot log in as root, who has no password. */
    public static final String LOGIN = "canal";

    private final Outlet outlet;

    private CanalAdapter(Outlet outlet) {
        this.outlet = outlet;
    }

    /** Parses on several threads if given {@link #PARALLEL}. */
    @SuppressWarnings("unchecked") // Canal's parser extends a raw type.
    public static void main(String[] arguments) throws IOException {
        Assignment assignment = Assignment.fromEnvironment();
        MemoryLogPositionManager positions = new MemoryLogPositionManager();
        positions.start();

        MysqlEventParser parser = new MysqlEventParser();
        parser.setDestination("bench");
        parser.setSlaveId(ProcessHandle.current().pid());
        parser.setMasterInfo(new AuthenticationInfo(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), assignment.port()), LOGIN, LOGIN));
        parser.setMasterPosition(new EntryPosition(assignment.fromFile(), assignment.fromOffset()));
        parser.setLogPositionManager(positions);
        parser.setConnectionCharset("UTF-8");
        parser.setDetectingEnable(false);
        parser.setEventFilter(new AviaterRegexFilter("shop\\.orders"));
        parser.setParallel(List.of(arguments).contains(PARALLEL));
        parser.setParallelThreadSize(Runtime.getRuntime().availableProcessors());
        parser.setParallelBufferSize(256);
        parser.setEventSink(new CanalAdapter(new Outlet(assignment, false)));
        // Through the interface, since the parser's own method names a library that is only there at run time.
        ((CanalLifeCycle) parser).start();
        Outlet.awaitDismissal();
    }

    @Override
    public boolean sink(List<CanalEntry.Entry> entries, InetSocketAddress source, String destination) {
        for (CanalEntry.Entry entry : entries) {
            if (entry.getEntryType() == CanalEntry.EntryType.ROWDATA) {
                outlet.deliver(null, entry.toByteArray(), rowsIn(entry));
            }
        }
        return true;
    }

    @Override
    public void interrupt() {}

    /** Reads the header's count, so that Canal does not pay for parsing its own message. */
    private static int rowsIn(CanalEntry.Entry entry) {
        for (CanalEntry.Pair property : entry.getHeader().getPropsList()) {
            if (property.getKey().equals("rowsCount")) {
                return Integer.parseInt(property.getValue());
            }
        }
        return 0;
    }
}
