#pragma once

#include "protocol/messages/messages.hpp"

namespace truearc {

/// The names in a body, as messages that each fit a datagram.
std::vector<BodyInfo> describe_body(BodyId id, const Body& body);
/// Adds one such message to what a client knows of the bodies, up to their limits.
void add_body_info(std::vector<BodyInfo>& bodies, const BodyInfo& more);

}  // namespace truearc
