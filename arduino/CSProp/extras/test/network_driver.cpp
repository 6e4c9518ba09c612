// The test driver for what needs a network: lookups and handshakes, over sockets on loopback.
#include <ArduinoBearSSL.h>
#include <CSPropBearSSL.h>
#include <CSPropClient.h>
#include <HostClient.h>
#include <csprop/dns/fetching_validator.h>
#include <openssl/evp.h>

#include <memory>
#include <string>
#include <vector>

#include "driver.h"
#include "operations.h"
#include "root_fields.h"

uint8_t request[1 << 16];
uint32_t requestSize;
uint8_t response[1 << 12];

namespace {

using csprop::Bytes;
using csprop::Verification;
using csprop::detail::dns::FetchingValidator;

Bytes entropy;
uint32_t now;

std::string textOf(Bytes field) { return {field.data, field.data + field.size}; }

bool has(const std::string& options, const char* option) {
  return options.find(option) != std::string::npos;
}

Verification verifyEd448(uint8_t algorithm, Bytes key, Bytes message, Bytes signature) {
  if (algorithm != 16) {
    return Verification::kUnsupported;
  }
  EVP_PKEY* publicKey = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED448, nullptr, key.data, key.size);
  EVP_MD_CTX* context = EVP_MD_CTX_new();
  const bool holds =
      publicKey != nullptr &&
      EVP_DigestVerifyInit(context, nullptr, nullptr, nullptr, publicKey) == 1 &&
      EVP_DigestVerify(context, signature.data, signature.size, message.data, message.size) == 1;
  EVP_MD_CTX_free(context);
  EVP_PKEY_free(publicKey);
  return holds ? Verification::kValid : Verification::kInvalid;
}

csprop::DnsVerifier verifierFor(const std::string& options) {
  if (has(options, "refusing")) {
    return [](uint8_t, Bytes, Bytes, Bytes) { return Verification::kInvalid; };
  }
  if (has(options, "bearssl")) {
    return csprop::verifyEcdsaWithBearSsl;
  }
  return has(options, "ed448") ? verifyEd448 : nullptr;
}

// A device, from a gateway's port, a timeout, entropy, options, a memory size, an anchor and a
// floor.
struct Device {
  explicit Device(FieldReader& in)
      : port(static_cast<uint16_t>(in.number())), link(client, {127, 0, 0, 1}, port, in.number()) {
    entropy = in.bytes();
    const csprop::EntropySource source = [](uint8_t* bytes, size_t size) {
      memcpy(bytes, entropy.data, size);
      entropy = entropy.from(size);
      return true;
    };
    hasPrime =
        generator.seed(entropy.size == 0 ? nullptr : source).ok() && prime.draw(generator).ok();
    options = textOf(in.bytes());
    memory.resize(in.number());
    validator.reset(new csprop::DnsValidator(link, {memory.data(), memory.size()}));
    validator->usePrime(prime);
    validator->useVerifier(verifierFor(options));
    if (has(options, "no-proofs")) {
      validator->askForNoProofs();
    }
    if (has(options, "require-proofs")) {
      validator->requireProofs();
    }
    if (has(options, "trust-sha1")) {
      validator->trustSha1();
    }
    const Bytes ds = in.bytes();
    anchorData.assign(ds.data, ds.data + ds.size);
    anchor = {anchorData.data(), anchorData.size()};
    if (ds.size > 0) {
      validator->setAnchors(&anchor, 1);
    }
    if (has(options, "no-floor")) {
      validator->setFloor(0);
    }
    if (has(options, "fetching")) {
      memory.resize(FetchingValidator::kMemory);
      validator.reset();
      fetching.reset(new FetchingValidator({memory.data(), memory.size()}));
      fetching->usePrime(prime);
      fetching->setFloor(0);
      forget();
    }
  }

  ~Device() { client.stop(); }

  void forget() const {
    if (fetching) {
      fetching->setAnchors(&anchor, anchor.size > 0 ? 1 : 0);
    } else {
      validator->setAnchors(&anchor, 1);
    }
  }

  csprop::DnsResult lookup(const char* name, uint16_t type, uint32_t time) {
    uint8_t wire[csprop::detail::dns::kMaxName];
    if (!fetching) {
      return validator->lookup(name, type, time);
    }
    return csprop::detail::dns::Name::parse(wire, name)
               ? fetching->lookup(link, csprop::detail::dns::Name(wire), type, time)
               : csprop::DnsResult();
  }

  HostClient client;
  uint16_t port;
  csprop::ClientLink link;
  csprop::Random generator;
  csprop::SecretPrime prime;
  csprop::Workspace<2048> workspace;
  csprop::TlsProfile profile{link, prime, generator};
  bool hasPrime;
  std::string options;
  std::vector<uint8_t> memory;
  std::vector<uint8_t> anchorData;
  Bytes anchor;
  std::unique_ptr<csprop::DnsValidator> validator;
  std::unique_ptr<FetchingValidator> fetching;  // In its place, as under Linux.
};

// Takes a name, a type and the time.
void lookUp(Device& device, FieldReader& in, FieldWriter& out) {
  const std::string name = textOf(in.bytes());
  const auto type = static_cast<uint16_t>(in.number());
  const csprop::DnsResult result = device.lookup(name.c_str(), type, in.number());
  out.add(result.message());
  out.addNumbers({static_cast<uint32_t>(result.verdict()), result.isNameError() ? 1U : 0U,
                  result.ttl(), result.byProof(), result.inFull(), result.roundTrips()});
  for (size_t i = 0; i < result.answerCount(); i++) {
    memcpy(out.add(result.answer(i).size).data, result.answer(i).data, result.answer(i).size);
  }
}

// Takes a port, a host, the time, the root's name and key, and perhaps a client's certificate and
// key.
void shakeHands(Device& device, FieldReader& in, FieldWriter& out) {
  const auto port = static_cast<uint16_t>(in.number());
  const std::string host = textOf(in.bytes());
  now = in.number();
  const br_x509_trust_anchor anchor = readRoot(in);
  const Bytes own[] = {in.bytes(), in.bytes()};
  const br_x509_certificate certificate = {writable(own[0]), own[0].size};
  const br_ec_private_key key = {BR_EC_secp256r1, writable(own[1]), own[1].size};

  csprop::TlsProfile& profile = device.profile;
  if (has(device.options, "rsa-key-exchange")) {
    profile.useRsaKeyExchange(device.workspace);
  }
  if (has(device.options, "require-proofs")) {
    profile.requireProofs();
  }
  if (has(device.options, "p521")) {
    profile.allowP521();
  }
  std::unique_ptr<csprop::TlsProfile> brief;
  if (has(device.options, "brief-profile")) {
    brief.reset(new csprop::TlsProfile(device.link, device.prime, device.generator));
  }
  HostClient plain;
  BearSSLClient client(plain, &anchor, 1);
  ArduinoBearSSL.onGetTime([]() -> unsigned long { return now; });
  client.setProfile(csprop::TlsProfile::apply);
  client.useSmallBuffer(has(device.options, "small-buffer"));
  client.setDecodedKey(&certificate, key.xlen == 0 ? nullptr : &key);
  std::string reply;
  if (client.connect(host.empty() ? nullptr : host.c_str(), port) == 1) {
    if (brief) {
      brief.reset();
      client.hashAsHandshake(Bytes(request).first(256));
    }
    client.print("GET / HTTP/1.0\r\n\r\n");
    for (int next = 0; reply.size() < 12 && (next = client.read()) >= 0;) {
      reply += static_cast<char>(next);
    }
  }
  client.stop();
  out.add(reply.c_str());
  const csprop::TlsProfile::Report report = profile.report();
  out.addNumbers({static_cast<uint32_t>(client.errorCode()), report.byWitness, report.inFull,
                  report.isPremasterPropagated ? 1U : 0U, profile.gatewayRoundTrips(),
                  client.curve()});
}

}  // namespace

int serve() {
  static std::unique_ptr<Device> device;
  FieldReader in({request, requestSize});
  FieldWriter out(response);
  const Bytes operation = in.bytes();
  if (operation == "start") {
    device.reset(new Device(in));
    out.addNumbers({device->hasPrime ? 1U : 0U, csprop::buildTime()});
  } else if (operation == "forget") {
    device->forget();
  } else if (operation == "lookup") {
    lookUp(*device, in, out);
  } else if (operation == "tls") {
    shakeHands(*device, in, out);
  } else {
    runAny(kClientOperations, operation, in, out);
  }
  return static_cast<int>(out.size());
}
