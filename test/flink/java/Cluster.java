import org.apache.flink.configuration.Configuration;
import sluice.core.Json;
import sluice.run.LocalCluster;

/** A session cluster that lasts until standard input ends. */
public final class Cluster {

    public static void main(String[] args) throws Exception {
        var request = Json.next();
        Configuration config = LocalCluster.localised(new Configuration(), Json.configuration(request.get("config")));
        var cluster = LocalCluster.start(config, request.get("taskManagers").asInt(), request.get("slots").asInt());
        Json.send(cluster.getRestAddress().get().toString());
        Json.next();
        Runtime.getRuntime().halt(0);
    }
}
