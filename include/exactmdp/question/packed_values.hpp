/// \file
/// One exact number for each state or choice, in eight bytes where they are short decimals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "exactmdp/number/detail/ball.hpp"
#include "exactmdp/number/extended.hpp"
#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// The numbers `counts[i] / 10^places`.
struct Decimals {
  std::vector<std::int64_t> counts;
  std::int64_t places = 0;

  /// The largest |count|.
  [[nodiscard]] std::uint64_t largest_count() const;
};

/// A vector of Extended numbers. How they are held changes nothing but time and memory: one that
/// was made of Decimals or doubles is unpacked when a reference to a number is first asked for.
class PackedValues {
 public:
  using value_type = Extended;
  using const_iterator = std::vector<Extended>::const_iterator;

  PackedValues() = default;
  explicit PackedValues(Decimals decimals);
  /// Also holds the numbers as Decimals, if that loses nothing.
  PackedValues(std::vector<Extended> numbers);
  /// Each double stands for an infinity or for its shortest decimal. None may be NaN.
  static PackedValues of_doubles(std::vector<double> doubles);

  [[nodiscard]] std::size_t size() const {
    if (doubles_) return doubles_->size();
    return decimals_ ? decimals_->counts.size() : plain_.size();
  }
  /// A copy of one number, which unpacks no other.
  [[nodiscard]] Extended at(std::size_t index) const;
  /// The nearest double to each number.
  [[nodiscard]] std::vector<double> nearest_doubles() const;
  /// A ball around each number, whose center keeps their order.
  [[nodiscard]] Balls enclosures() const;
  /// Whether two of the numbers are equal. It unpacks nothing.
  [[nodiscard]] bool are_equal(std::size_t a, std::size_t b) const {
    if (doubles_) return (*doubles_)[a] == (*doubles_)[b];
    return decimals_ ? decimals_->counts[a] == decimals_->counts[b] : plain_[a] == plain_[b];
  }
  /// The short form, or null if the numbers are not held in it.
  [[nodiscard]] const Decimals* decimals() const { return decimals_ ? &*decimals_ : nullptr; }
  /// The doubles that the numbers were made of, or null.
  [[nodiscard]] const std::vector<double>* doubles() const { return doubles_.get(); }
  /// 1 for `inf`, -1 for `-inf` and otherwise 0. It unpacks nothing.
  [[nodiscard]] int infinity_at(std::size_t index) const;
  /// Whether some number is the infinity of this sign.
  [[nodiscard]] bool has_infinity(int sign) const;
  /// The largest |x|, and 0 if there is no number.
  [[nodiscard]] Extended largest_magnitude() const;

  [[nodiscard]] const std::vector<Extended>& unpacked() const&;
  [[nodiscard]] std::vector<Extended> unpacked() && { return std::move(edit()); }
  /// The numbers, to be changed. This gives up the short form.
  std::vector<Extended>& edit();

  operator const std::vector<Extended>&() const& { return unpacked(); }
  operator std::vector<Extended>() && { return std::move(edit()); }
  const Extended& operator[](std::size_t index) const { return unpacked()[index]; }
  Extended& operator[](std::size_t index) { return edit()[index]; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] const Extended& front() const { return unpacked().front(); }
  [[nodiscard]] const Extended& back() const { return unpacked().back(); }
  [[nodiscard]] const_iterator begin() const { return unpacked().begin(); }
  [[nodiscard]] const_iterator end() const { return unpacked().end(); }
  bool operator==(const PackedValues& other) const { return unpacked() == other.unpacked(); }

 private:
  struct Unpacking {
    std::once_flag once;
    std::vector<Extended> numbers;
  };

  std::optional<Decimals> decimals_;
  std::shared_ptr<const std::vector<double>> doubles_;
  std::vector<Extended> plain_;
  // Takes the place of plain_ if only a short form was given.
  std::shared_ptr<Unpacking> unpacking_;
};

/// Finite numbers as PackedValues.
inline PackedValues packed(const std::vector<Rational>& numbers) {
  return std::vector<Extended>(numbers.begin(), numbers.end());
}

/// What a double stands for: an infinity, or the shortest decimal that gives it back. It is no NaN.
Extended meaning_of(double x);

/// The least p with \f$10^{-p} \le\f$ `step`, which must be positive.
std::int64_t places_for(const Rational& step);

/// The multiple of a positive `unit` that is nearest to x.
Rational round_to_unit(const Rational& x, const Rational& unit);

}  // namespace exactmdp
