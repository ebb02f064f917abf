#include "protocol/messages/wire.hpp"

namespace truearc {

Encoder::Encoder() : builder_(std::make_unique<Builder>()) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

}  // namespace truearc
