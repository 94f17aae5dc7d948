package sensors;

import java.time.Instant;

/** A POJO, so that Flink serializes it without Kryo. */
public class Reading {

    public String sensor;
    public long timestamp;
    public double celsius;

    /** From a line such as {@code 2025-03-01T08:00:05Z,boiler,61.5}. */
    public static Reading parse(String line) {
        String[] fields = line.split(",");
        Reading reading = new Reading();
        reading.timestamp = Instant.parse(fields[0]).toEpochMilli();
        reading.sensor = fields[1];
        reading.celsius = Double.parseDouble(fields[2]);
        return reading;
    }

    @Override
    public String toString() {
        return sensor + " " + celsius + " at " + Instant.ofEpochMilli(timestamp);
    }
}
