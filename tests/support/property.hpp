#pragma once

#include <sstream>

#include <rapidcheck.h>

#include "tests/support/testing.hpp"

namespace truearc {

/// The seed is fixed, so a failure shows on every run.
template <typename Property>
void expect_always(Property property) {
  const rc::detail::TestParams params{.seed = 2024, .maxSuccess = 40};
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace truearc
