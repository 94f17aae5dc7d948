import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.webmonitor.history.HistoryServer;
import sluice.core.Json;

/** A history server on loopback that lasts until standard input ends. */
public final class History {

    public static void main(String[] args) throws Exception {
        Configuration config = Json.configuration(Json.next());
        config.setString("historyserver.web.address", "127.0.0.1");
        config.setString("historyserver.web.port", "0");
        HistoryServer server = new HistoryServer(config);
        var start = HistoryServer.class.getDeclaredMethod("start");
        var port = HistoryServer.class.getDeclaredMethod("getWebPort");
        start.setAccessible(true);
        port.setAccessible(true);
        start.invoke(server);
        Json.send("http://127.0.0.1:" + port.invoke(server));
        Json.next();
        Runtime.getRuntime().halt(0);
    }
}
