import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** One Kafka node on loopback. It answers each line of standard input with one of JSON, and ends when that input does. */
public final class Broker {

    private static final String LOOPBACK = "127.0.0.1";
    private static final ObjectMapper JSON = new ObjectMapper();

    public static void main(String[] args) {
        try {
            String servers = start(Path.of(args[0]));
            Admin admin = Admin.create(Map.of("bootstrap.servers", servers));
            System.out.println(JSON.writeValueAsString(servers));
            var input = new BufferedReader(new InputStreamReader(System.in));
            for (String line; (line = input.readLine()) != null; ) {
                JsonNode request = JSON.readTree(line);
                System.out.println(
                    JSON.writeValueAsString(
                        switch (request.get("do").asText()) {
                            case "create" -> create(admin, servers, request);
                            case "read" -> read(servers, request);
                            case "offsets" -> offsets(admin, request);
                            default -> throw new IllegalArgumentException(line);
                        }
                    )
                );
            }
        } catch (Throwable e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    /** Kafka's defaults listen on every interface, keep their data in /tmp and want three replicas. */
    private static String start(Path folder) throws Exception {
        String clients, controller;
        InetAddress loopback = InetAddress.getByName(LOOPBACK);
        try (var first = new ServerSocket(0, 1, loopback); var second = new ServerSocket(0, 1, loopback)) {
            clients = LOOPBACK + ":" + first.getLocalPort();
            controller = LOOPBACK + ":" + second.getLocalPort();
        }
        Properties config = new Properties();
        config.put("process.roles", "broker,controller");
        config.put("node.id", "1");
        config.put("listeners", "PLAINTEXT://" + clients + ",CONTROLLER://" + controller);
        config.put("advertised.listeners", config.get("listeners"));
        config.put("controller.listener.names", "CONTROLLER");
        config.put("controller.quorum.voters", "1@" + controller);
        config.put("log.dirs", folder.resolve("data").toString());
        config.put("auto.create.topics.enable", "false");
        config.put("log.cleaner.dedupe.buffer.size", "2097152");
        // On a busy machine the node would otherwise take itself for dead.
        config.put("broker.session.timeout.ms", "120000");
        for (String key : List.of(
            "offsets.topic.replication.factor",
            "offsets.topic.num.partitions",
            "transaction.state.log.replication.factor",
            "transaction.state.log.min.isr",
            "transaction.state.log.num.partitions"
        )) {
            config.put(key, "1");
        }

        Path file = folder.resolve("server.properties");
        try (var out = Files.newOutputStream(file)) {
            config.store(out, null);
        }
        StorageTool.execute(
            new String[] { "format", "-t", Uuid.randomUuid().toString(), "-c", file.toString() },
            System.err
        );
        new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM).startup();
        return clients;
    }

    /** Every partition gets a record for each timestamp, whose value is the topic's name. */
    private static boolean create(Admin admin, String servers, JsonNode request) throws Exception {
        List<NewTopic> topics = new ArrayList<>();
        request
            .get("topics")
            .properties()
            .forEach(topic -> topics.add(new NewTopic(topic.getKey(), topic.getValue().asInt(), (short) 1)));
        admin.createTopics(topics).all().get();
        Map<String, Object> config = Map.of("bootstrap.servers", servers, "linger.ms", "0");
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            for (NewTopic topic : topics) {
                for (int partition = 0; partition < topic.numPartitions(); partition++) {
                    for (JsonNode timestamp : request.get("timestamps")) {
                        producer
                            .send(new ProducerRecord<>(topic.name(), partition, timestamp.asLong(), null, topic.name()))
                            .get();
                    }
                }
            }
        }
        return true;
    }

    /** All that partition 0 holds by now. */
    private static List<String> read(String servers, JsonNode request) {
        Map<String, Object> config = Map.of(
            "bootstrap.servers",
            servers,
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            "10",
            "isolation.level",
            request.get("isolation").asText()
        );
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            var partition = new TopicPartition(request.get("topic").asText(), 0);
            consumer.assign(List.of(partition));
            List<String> values = new ArrayList<>();
            for (
                long end = consumer.endOffsets(List.of(partition)).get(partition);
                consumer.position(partition) < end;

            ) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
            }
            return values;
        }
    }

    /** The sum of a group's committed offsets. */
    private static long offsets(Admin admin, JsonNode request) throws Exception {
        var offsets = admin
            .listConsumerGroupOffsets(request.get("group").asText())
            .partitionsToOffsetAndMetadata()
            .get();
        return offsets
            .values()
            .stream()
            .mapToLong(offset -> offset.offset())
            .sum();
    }
}
