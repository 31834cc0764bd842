/// \file
/// Exact integers and fractions.
#pragma once

#include <cstdint>

#include <boost/multiprecision/gmp.hpp>

namespace exactmdp {

/// An integer of any size.
using Integer =
    boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;

/// An exact fraction in lowest terms. Expression templates are off, so `auto` holds a value.
/// Make one with fraction() or parse_number(): Boost's own constructors from text and from two
/// integers accept a zero denominator and mangle a negative one.
using Rational = boost::multiprecision::number<boost::multiprecision::gmp_rational,
                                               boost::multiprecision::et_off>;

/// top / bottom in lowest terms. Throws std::overflow_error if bottom is 0.
Rational fraction(const Integer& top, const Integer& bottom);

/// base^exponent. The base must not be 0 if the exponent is negative.
Rational power(const Rational& base, std::int64_t exponent);

/// The greatest integer that is at most x.
Integer round_down(const Rational& x);

/// The least integer that is at least x.
Integer round_up(const Rational& x);

}  // namespace exactmdp
