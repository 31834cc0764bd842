/// \file
/// An exact model as floating point sees it.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>
#include <vector>

#include "exactmdp/model/model.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp {

/// A Model with each number rounded once to the nearest `Float`: HighPrecision or double.
/// It keeps the exact model, against which error bounds are taken.
template <class Float>
class RoundedModel {
 public:
  using Scalar = Float;

  explicit RoundedModel(Model model)
      : exact_(std::move(model)), discount_(nearest<Float>(exact_.discount())) {
    for (const Rational& x : exact_.exact_rows().numbers) numbers_.push_back(nearest<Float>(x));
  }

  [[nodiscard]] State state_count() const { return exact_.state_count(); }
  [[nodiscard]] Choice choice_count() const { return exact_.choice_count(); }
  [[nodiscard]] auto states() const { return exact_.states(); }
  [[nodiscard]] auto choices(State state) const { return exact_.choices(state); }
  [[nodiscard]] auto transitions(Choice choice) const {
    return look_up(exact_.exact_rows().row(choice), numbers_);
  }
  [[nodiscard]] const Float& reward(Choice choice) const {
    return numbers_[exact_.exact_rows().rewards[choice]];
  }
  [[nodiscard]] const Float& discount() const { return discount_; }
  [[nodiscard]] Objective objective() const { return exact_.objective(); }
  [[nodiscard]] const Model& exact() const { return exact_; }

 private:
  Model exact_;
  Float discount_;
  std::vector<Float> numbers_;
};

/// The model type that computes in `Scalar`. Each is constructed from a Model.
template <class Scalar>
using ModelOver = std::conditional_t<std::same_as<Scalar, Rational>, Model, RoundedModel<Scalar>>;

/// An Mdp that knows the exact model it stands for, so that a bound can be proved for that one.
template <class M>
concept NumericMdp = Mdp<M> && requires(const M& model) {
  { model.exact() } -> std::same_as<const Model&>;
};

}  // namespace exactmdp
