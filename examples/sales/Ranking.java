package sales;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Takes each region with its orders and cents, and at the end of the input emits them by revenue. */
public class Ranking
    extends AbstractStreamOperator<String>
    implements OneInputStreamOperator<Tuple3<String, Integer, Long>, String>, BoundedOneInput
{

    private final List<Tuple3<String, Integer, Long>> regions = new ArrayList<>();

    @Override
    public void processElement(StreamRecord<Tuple3<String, Integer, Long>> record) {
        regions.add(record.getValue().copy());
    }

    @Override
    public void endInput() {
        regions.sort((a, b) -> Long.compare(b.f2, a.f2));
        int rank = 0;
        for (var region : regions) {
            String line = ++rank + ". " + region.f0 + ": " + region.f1 + " orders, " + BigDecimal.valueOf(region.f2, 2);
            output.collect(new StreamRecord<>(line));
        }
    }
}
