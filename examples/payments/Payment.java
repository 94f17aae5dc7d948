package payments;

import java.math.BigDecimal;

/** A POJO, so that Flink serializes it without Kryo. */
public class Payment {

    public String account;
    public BigDecimal amount;
    public String currency;

    /** From a line such as {@code A-17,120.00,USD}. */
    public static Payment parse(String line) {
        String[] fields = line.split(",");
        Payment payment = new Payment();
        payment.account = fields[0];
        payment.amount = new BigDecimal(fields[1]);
        payment.currency = fields[2];
        return payment;
    }
}
