#include "oracle/bounded/krylov.hpp"

#include <algorithm>
#include <cmath>

namespace exactmdp::bounded {

/// What is summed over a vector while it is written.
struct BiCgStab::Products {
  double with_other = 0;
  double with_itself = 0;
  double largest = 0;

  void add(double entry, double other) { merge({entry * other, entry * entry, std::abs(entry)}); }
  void merge(const Products& part) {
    with_other += part.with_other;
    with_itself += part.with_itself;
    largest = std::max(largest, part.largest);
  }
};

BiCgStab::BiCgStab(const Slices& slices, State size, const Chain& chain,
                   const oracle::WorkMonitor& monitor)
    : slices_(slices),
      chain_(chain),
      monitor_(monitor),
      residual_(size),
      shadow_(size),
      direction_(size),
      direction_image_(size),
      residual_image_(size) {}

bool BiCgStab::solve(const Doubles& b, Doubles& x, double goal) {
  constexpr int most_idle_steps = 100;
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) x[state] = 0;
  });
  Products left = slices_.fold([&](Slice slice) {
    chain_.sweep(slice, &b, x, residual_);
    Products part;
    for (const State state : slice.each()) {
      shadow_[state] = direction_[state] = residual_[state];
      part.add(residual_[state], shadow_[state]);
    }
    return part;
  });

  double milestone = left.largest;
  for (int steps = 0, idle = 0; left.largest > goal; ++steps) {
    monitor_.report("evaluating the policy", steps);
    const double rho = left.with_other;
    const double alpha = rho / apply(direction_, direction_image_, shadow_).with_other;
    left = advance(x, alpha, direction_, direction_image_);
    if (left.largest <= goal) break;
    const Products image = apply(residual_, residual_image_, residual_);
    const double omega = image.with_other / image.with_itself;
    left = advance(x, omega, residual_, residual_image_);

    const double beta = left.with_other / rho * alpha / omega;
    slices_.for_each([&, beta, omega](Slice slice) {
      for (const State s : slice.each()) {
        direction_[s] = residual_[s] + beta * (direction_[s] - omega * direction_image_[s]);
      }
    });
    if (left.largest <= milestone / 2) {
      milestone = left.largest;
      idle = 0;
    } else if (++idle > most_idle_steps) {
      return false;
    }
  }
  // Adding the residual amounts to one more sweep.
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) x[state] += residual_[state];
  });
  return std::isfinite(left.with_itself);
}

/// Sets the image to (I - G) x.
BiCgStab::Products BiCgStab::apply(const Doubles& x, Doubles& image, const Doubles& other) const {
  return slices_.fold([&](Slice slice) {
    chain_.sweep(slice, nullptr, x, image);
    Products part;
    for (const State state : slice.each()) {
      image[state] = x[state] - image[state];
      part.add(image[state], other[state]);
    }
    return part;
  });
}

/// Moves x along a direction, and the residual along its image.
BiCgStab::Products BiCgStab::advance(Doubles& x, double step, const Doubles& direction,
                                     const Doubles& image) {
  return slices_.fold([&, step](Slice slice) {
    Products part;
    for (const State state : slice.each()) {
      x[state] += step * direction[state];
      residual_[state] -= step * image[state];
      part.add(residual_[state], shadow_[state]);
    }
    return part;
  });
}

}  // namespace exactmdp::bounded
