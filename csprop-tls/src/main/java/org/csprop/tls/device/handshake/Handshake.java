package org.csprop.tls.device.handshake;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Comparator;
import java.util.List;
import java.util.Vector;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.tls.AbstractTlsClient;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.CertificateStatusRequest;
import org.bouncycastle.tls.NameType;
import org.bouncycastle.tls.ProtocolName;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.SecurityParameters;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.TlsAuthentication;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsException;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsServerCertificate;
import org.csprop.ops.Printable;
import org.csprop.tls.device.link.ProofSupply;
import org.csprop.tls.device.link.Propagation;
import org.csprop.tls.device.policy.AlgorithmPolicy;
import org.csprop.tls.device.policy.SigningScheme;
import org.csprop.tls.device.policy.Suite;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The device's side of one handshake, in the terms of Bouncy Castle's protocol engine. Sockets and
 * engines both run it.
 */
@SuppressWarnings({"JdkObsolete", "rawtypes"}) // Bouncy Castle's API takes raw Vectors.
public final class Handshake extends AbstractTlsClient implements TlsAuthentication {
  private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);

  private final TlsSettings settings;
  private final Caller caller;
  private final List<Suite> suites;
  private final List<String> applicationProtocols;
  private final Origin origin;
  private final Diagnosis diagnosis;
  private List<X509Certificate> sentChain = List.of();

  public Handshake(TlsSettings settings, Offer offer, Caller caller, ProofSupply supply)
      throws IOException {
    this(
        settings,
        offer,
        caller,
        new Origin(
            settings,
            offer.policy(),
            offer.nameToCheck(caller.dialled()),
            new Propagation(settings.proofs, supply)));
  }

  private Handshake(TlsSettings settings, Offer offer, Caller caller, Origin origin)
      throws SSLHandshakeException {
    super(new OriginCrypto(settings.random, settings.trust, origin));
    this.settings = settings;
    this.caller = caller;
    this.origin = origin;
    suites = offer.suites(origin.policy);
    applicationProtocols = offer.applicationProtocols();
    diagnosis = new Diagnosis(suites);
  }

  /** Follows both Finished messages, and returns only if the origin is authenticated. */
  public Session finish() throws IOException {
    SecurityParameters agreed = context.getSecurityParametersConnection();
    ProtocolName alpn = agreed.getApplicationProtocol();
    String chosen = alpn == null ? "" : alpn.getUtf8Decoding();
    if (alpn != null && !applicationProtocols.contains(chosen)) {
      throw new SSLHandshakeException("the origin chose an ALPN protocol that was not offered");
    }
    return new Session(
        caller.dialled().toString(),
        caller.peerPort(),
        Suite.of(agreed.getCipherSuite()),
        chosen,
        origin.authenticatedChain(),
        sentChain);
  }

  /**
   * Logs the fallbacks of a handshake that succeeded, and tells the factory's listener. If that
   * throws, no data may pass.
   */
  public void report(Session session) throws SSLException {
    try {
      settings.report(
          origin.host, session.getProtocol(), session.getCipherSuite(), origin.propagation);
    } catch (RuntimeException e) {
      throw new SSLException("the handshake's listener failed: " + Printable.of(e), e);
    }
  }

  /** Follows a failed handshake, and returns what to throw. The network's own errors pass. */
  public IOException explain(IOException failure) {
    origin.propagation.auditCompletion();
    return failure instanceof TlsException
        ? diagnosis.ofHandshake(
            failure, context.getServerVersion() != null, origin.propagation.unproven())
        : failure;
  }

  /** Returns what to throw for a failure after the handshake. */
  public SSLException explainLater(IOException failure) {
    return diagnosis.ofConnection(failure);
  }

  void checkChainAhead() throws IOException {
    origin.checkAhead(context.getSecurityParametersHandshake().getPeerCertificate(), suite());
  }

  private Suite suite() {
    return Suite.of(context.getSecurityParametersHandshake().getCipherSuite());
  }

  @Override
  public TlsAuthentication getAuthentication() {
    return this;
  }

  @Override
  public void notifyServerCertificate(TlsServerCertificate certificate) throws IOException {
    NameSource names = settings.names;
    if (names != null && !origin.host.isAddress() && !caller.hasResolved(origin.host)) {
      // The application connected by itself, but a name that the resolver refuses still fails.
      names.addresses(origin.host);
    }
    origin.present(certificate.getCertificate(), suite());
  }

  /** Without a usable certificate it sends an empty list, and leaves the decision to the origin. */
  @Override
  public @Nullable TlsCredentials getClientCredentials(CertificateRequest request)
      throws IOException {
    // Throws unless the origin is known, so that no stranger gets the device's name or signature.
    origin.authenticatedChain();
    if (settings.identity == null) {
      diagnosis.noCertificate = "none is set";
      return null;
    }
    List<ClientCertificate> candidates = settings.identity.candidates(request, caller);
    for (ClientCertificate candidate : candidates) {
      TlsCredentials credentials =
          candidate.credentials(context, request, origin.policy.handshakeSchemes);
      if (credentials != null) {
        sentChain = candidate.chain;
        return credentials;
      }
    }
    diagnosis.noCertificate =
        candidates.isEmpty()
            ? "the key manager has none of a type and issuer that it takes"
            : "it takes no signature that the client's key can make and the policy permits";
    LOG.warn("{} is sent no client certificate: {}", origin.host, diagnosis.noCertificate);
    return null;
  }

  @Override
  public void notifySecureRenegotiation(boolean isSupported) throws IOException {
    if (!isSupported) {
      throw new TlsFatalAlert(
          AlertDescription.handshake_failure,
          "the origin lacks RFC 5746, so others could put data ahead of ours; update its TLS");
    }
  }

  @Override
  protected ProtocolVersion[] getSupportedVersions() {
    return suites.stream()
        .map(suite -> suite.protocol)
        .distinct()
        .sorted(Comparator.reverseOrder())
        .map(name -> name.equals(Suite.TLS13) ? ProtocolVersion.TLSv13 : ProtocolVersion.TLSv12)
        .toArray(ProtocolVersion[]::new);
  }

  @Override
  protected int[] getSupportedCipherSuites() {
    return suites.stream().mapToInt(suite -> suite.code).toArray();
  }

  @Override
  protected Vector getSupportedGroups(Vector roles) {
    Vector<Integer> codes = new Vector<>();
    origin.policy.groups.forEach(group -> codes.add(group.code));
    return codes;
  }

  @Override
  protected Vector getSupportedSignatureAlgorithms() {
    return forEngine(origin.policy.handshakeSchemes);
  }

  /** Without this extension, the list for the handshake stands for certificates too. */
  @Override
  protected @Nullable Vector getSupportedSignatureAlgorithmsCert() {
    AlgorithmPolicy policy = origin.policy;
    return policy.certificateSchemes.equals(policy.handshakeSchemes)
        ? null
        : forEngine(policy.certificateSchemes);
  }

  private static Vector forEngine(List<SigningScheme> schemes) {
    Vector<SignatureAndHashAlgorithm> list = new Vector<>(schemes.size());
    schemes.forEach(scheme -> list.add(scheme.forEngine));
    return list;
  }

  @Override
  protected @Nullable Vector getSNIServerNames() {
    byte[] name = origin.host.toString().getBytes(US_ASCII);
    return origin.host.isAddress()
        ? null
        : new Vector<>(List.of(new ServerName(NameType.host_name, name)));
  }

  @Override
  protected @Nullable Vector getProtocolNames() {
    Vector<ProtocolName> names = new Vector<>();
    applicationProtocols.forEach(name -> names.add(ProtocolName.asUtf8Encoding(name)));
    return names.isEmpty() ? null : names;
  }

  /** A stapled response would not be read, so none is asked for. */
  @Override
  protected @Nullable CertificateStatusRequest getCertificateStatusRequest() {
    return null;
  }
}
