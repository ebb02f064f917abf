#pragma once

#include <array>
#include <numbers>

/// Elementary functions built from + - * / and sqrt alone. IEEE 754 fixes the result of those, but
/// not of a C library's exp or sin, which differ between platforms in the last bit. These are
/// within a few units in the last place of the true value, and the same everywhere.
namespace truearc::math {

/// Arguments beyond ±700 are taken as ±700.
double exp(double x);
/// e^x - 1, accurate near zero.
double expm1(double x);
/// `x` must be positive and normal.
double log(double x);
/// ln(1 + x), accurate near zero.
double log1p(double x);

/// Angles are radians, up to a million.
double sin(double angle);
double cos(double angle);
/// sin(x) / x and cos(x), from the square of x.
std::array<double, 2> sinc_and_cos(double squared_angle);
double tan(double angle);
double atan(double x);

constexpr double radians(double degrees) { return degrees * (std::numbers::pi / 180); }

}  // namespace truearc::math
