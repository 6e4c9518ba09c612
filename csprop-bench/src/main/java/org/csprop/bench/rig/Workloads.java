package org.csprop.bench.rig;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The rows of one subject in order, and what must be closed after them. */
public final class Workloads implements Closeable {
  private final String subject;
  private final List<Workload> all = new ArrayList<>();
  private final List<Workload> live = new ArrayList<>();
  private final List<Closeable> resources = new ArrayList<>();

  /** Starts an empty list. */
  public Workloads(String subject) {
    this.subject = subject;
  }

  /** Rows with one baseline, which is the first to be added. */
  public interface Group {
    /** Adds a row. */
    Workload add(String name, long exponent, Callable<?> work);
  }

  /** Returns a group, which is new or goes on. */
  public Group group(String group, int bits) {
    return (name, exponent, work) -> {
      all.add(new Workload(new Label(subject, group, bits, name, exponent), work));
      return all.get(all.size() - 1);
    };
  }

  /** Likewise, for rows that ask a server. */
  public Group liveGroup(String group, int bits) {
    return (name, exponent, work) -> {
      live.add(group(group, bits).add(name, exponent, work));
      return live.get(live.size() - 1);
    };
  }

  /** Returns the rows that ask a server. */
  public List<Workload> live() {
    return List.copyOf(live);
  }

  /** Returns the rows. */
  public List<Workload> all() {
    return List.copyOf(all);
  }

  /** Has something closed when this list is, and returns it. */
  public <T extends Closeable> T keep(T resource) {
    resources.add(resource);
    return resource;
  }

  @Override
  public void close() throws IOException {
    for (Closeable resource : resources) {
      resource.close();
    }
  }
}
