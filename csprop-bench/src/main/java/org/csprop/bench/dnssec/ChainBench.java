package org.csprop.bench.dnssec;

import java.io.IOException;
import org.csprop.bench.rig.Microbenchmark;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Validator;
import org.csprop.rsa.Check;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;
import org.xbill.DNS.Message;

/**
 * The device's CPU for a cold lookup of www.example.com: three zones and six RSA-2048 signatures,
 * from wire bytes in memory to the verdict. No key survives from one lookup to the next.
 */
@Warmup(iterations = 5, time = 1)
public class ChainBench extends Microbenchmark {
  @Param({"65537", "65541"})
  long exponent;

  private StockValidator stock;
  private Validator byWitness;
  private Validator byPaper;
  private Validator inFull;

  /** Signs the zones and records the replies. */
  @Setup
  public void setUp() throws IOException {
    RecordedChain chain = new RecordedChain(exponent);
    stock = StockValidator.replaying(chain);
    byWitness = chain.replaying(Check.WITNESS);
    byPaper = chain.replaying(Check.PAPER);
    inFull = chain.replaying(Check.FULL);
  }

  /** The baseline: dnsjava's stock {@code ValidatingResolver}. */
  @Benchmark
  public Message dnsjava() {
    return stock.lookUp();
  }

  /** Our validator with the witness check. */
  @Benchmark
  public LookupResult witness() {
    return RecordedChain.lookUp(byWitness);
  }

  /** Our validator with the paper's check. A prime exponent gets no proofs, and so the full one. */
  @Benchmark
  public LookupResult paper() {
    return RecordedChain.lookUp(byPaper);
  }

  /** Our validator with no help, which shows how much of the gain is not the proofs'. */
  @Benchmark
  public LookupResult full() {
    return RecordedChain.lookUp(inFull);
  }
}
