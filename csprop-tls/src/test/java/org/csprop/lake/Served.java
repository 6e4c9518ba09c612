package org.csprop.lake;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.csprop.tls.fixture.Figures;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.testbed.Identity;

/** A server on loopback with a pool of its own. */
final class Served implements AutoCloseable {
  final Figures figures = new Figures();
  final Pool pool;
  final LakeServer server;
  final InetSocketAddress address;

  interface Settings {
    void apply(LakeServer.Builder builder) throws Exception;
  }

  Served(Path dir, int keys, Handler handler, Settings settings) throws Exception {
    pool = Rig.pool(dir, keys);
    LakeServer.Builder builder = LakeServer.builder(pool, handler).meters(figures);
    settings.apply(builder);
    server = builder.build();
    address = server.listen(Loopback.ANY_PORT);
  }

  static void withTls(LakeServer.Builder builder) throws Exception {
    Identity tls = Pki.ISSUER.server(Pki.NAMES, Pki.ec("secp256r1"), Rig.PKI.intermediate());
    builder.tls(tls.chain(), tls.key());
  }

  Connection connect(LakeClient.Builder client) throws IOException {
    return client.build().connect("localhost", address);
  }

  Connection connect() throws Exception {
    return connect(Rig.client(Rig.trust()));
  }

  Socket dial() throws IOException {
    return new Socket(address.getAddress(), address.getPort());
  }

  @Override
  public void close() throws IOException {
    server.close();
    pool.close();
  }
}
