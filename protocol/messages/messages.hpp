// Every message, in both directions.
#pragma once

#include "protocol/messages/client_messages.hpp"
#include "protocol/messages/server_messages.hpp"

namespace truearc {

/// Joins lambdas into one visitor of messages.
template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace truearc
