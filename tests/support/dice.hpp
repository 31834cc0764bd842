/// \file
/// Random choices inside a property, for cases that need too many of them to shrink well.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

#include <rapidcheck.h>

#include "exactmdp/model/policy.hpp"

namespace exactmdp::test {

/// Many cheap draws from one of RapidCheck's.
class Dice {
 public:
  std::size_t below(std::size_t count) { return random_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }
  Policy policy_of(const Model& model) {
    Policy policy = first_choices(model);
    for (const State state : model.states()) policy[state] += below(model.choices(state).size());
    return policy;
  }

 private:
  std::mt19937_64 random_{
      *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()))};
};

}  // namespace exactmdp::test
