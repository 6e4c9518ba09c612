package org.csprop.tls;

import org.csprop.testkit.ArchitectureRules;

class ArchitectureTest extends ArchitectureRules {}
