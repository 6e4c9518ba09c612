package org.csprop.dnssec.gateway;

import java.io.IOException;
import org.xbill.DNS.Record;

/** Where the gateway gets answers. */
interface Source {
  Answer fetch(Record question) throws IOException;
}
