package org.csprop.dnssec;

import org.csprop.testkit.ArchitectureRules;

class ArchitectureTest extends ArchitectureRules {}
