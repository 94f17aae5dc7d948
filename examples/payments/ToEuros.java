package payments;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.co.KeyedBroadcastProcessFunction;
import org.apache.flink.util.Collector;

/** Converts payments by the latest rate. Rates are lines such as {@code USD,0.92}. */
public class ToEuros extends KeyedBroadcastProcessFunction<String, Payment, String, String> {

    public static final MapStateDescriptor<String, BigDecimal> RATES = new MapStateDescriptor<>(
        "rates",
        Types.STRING,
        Types.BIG_DEC
    );

    private final ListStateDescriptor<Payment> waiting = new ListStateDescriptor<>("waiting", Payment.class);

    @Override
    public void processElement(Payment payment, ReadOnlyContext context, Collector<String> out) throws Exception {
        BigDecimal rate = context.getBroadcastState(RATES).get(payment.currency);
        if (rate == null) getRuntimeContext().getListState(waiting).add(payment);
        else out.collect(convert(payment, rate));
    }

    @Override
    public void processBroadcastElement(String line, Context context, Collector<String> out) throws Exception {
        String[] fields = line.split(",");
        BigDecimal rate = new BigDecimal(fields[1]);
        context.getBroadcastState(RATES).put(fields[0], rate);
        context.applyToKeyedState(waiting, (account, payments) -> {
            List<Payment> rest = new ArrayList<>();
            for (Payment payment : payments.get()) {
                if (payment.currency.equals(fields[0])) out.collect(convert(payment, rate));
                else rest.add(payment);
            }
            payments.update(rest);
        });
    }

    private static String convert(Payment payment, BigDecimal rate) {
        BigDecimal euros = payment.amount.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
        return payment.account + " paid " + payment.amount + " " + payment.currency + " = " + euros + " EUR";
    }
}
