package org.csprop.tls.cli;

import io.netty.util.internal.logging.InternalLogger;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;
import java.lang.reflect.Proxy;
import org.csprop.ops.Faults;

/**
 * Escalates the fatal errors that Netty logs. Its loops catch whatever a task or a listener throws
 * and carry on, so its log is the only place where they show.
 */
final class NettyFaults extends InternalLoggerFactory {
  private NettyFaults() {}

  /** Call it before Netty is first used. */
  static void install() {
    setDefaultFactory(new NettyFaults());
  }

  @Override
  protected InternalLogger newInstance(String name) {
    InternalLogger log = ((Slf4JLoggerFactory) Slf4JLoggerFactory.INSTANCE).newInstance(name);
    return (InternalLogger)
        Proxy.newProxyInstance(
            InternalLogger.class.getClassLoader(),
            new Class<?>[] {InternalLogger.class},
            (proxy, method, arguments) -> {
              escalateAny(arguments);
              return method.invoke(log, arguments);
            });
  }

  private static void escalateAny(Object argument) {
    if (argument instanceof Throwable) {
      Faults.escalate((Throwable) argument);
    } else if (argument instanceof Object[]) {
      for (Object each : (Object[]) argument) {
        escalateAny(each);
      }
    }
  }
}
