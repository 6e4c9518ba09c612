package org.csprop.cli.service;

import java.lang.reflect.Proxy;

/** SIGHUP. The compiler warns of any direct use of the JDK's only API for signals. */
final class Hangup {
  private Hangup() {}

  /**
   * Runs a task on a new thread at each signal, in place of stopping the process.
   *
   * @return false if the process began with the signal ignored, which the JVM will not change
   */
  static boolean handle(Runnable task) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handler = Class.forName("sun.misc.SignalHandler");
    Object proxy =
        Proxy.newProxyInstance(
            Hangup.class.getClassLoader(),
            new Class<?>[] {handler},
            (self, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.invoke(task, arguments);
              }
              task.run();
              return null;
            });
    Object previous =
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance("HUP"), proxy);
    return !handler.getField("SIG_IGN").get(null).equals(previous);
  }
}
