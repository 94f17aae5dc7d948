package sensors;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;

/**
 * Flink's usual strategy, but with a watermark after every reading. By default there is one every 200 ms, in which time
 * the whole sample file has been read and nothing would ever be late.
 */
public final class ReadingWatermarks extends BoundedOutOfOrdernessWatermarks<Reading> {

    private ReadingWatermarks(Duration tolerance) {
        super(tolerance);
    }

    public static WatermarkStrategy<Reading> outOfOrderBy(Duration tolerance) {
        return WatermarkStrategy.<Reading>forGenerator(context ->
            new ReadingWatermarks(tolerance)
        ).withTimestampAssigner((reading, previous) -> reading.timestamp);
    }

    @Override
    public void onEvent(Reading reading, long timestamp, WatermarkOutput output) {
        super.onEvent(reading, timestamp, output);
        onPeriodicEmit(output);
    }
}
