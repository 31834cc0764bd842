/// \file
/// Puterman's inventory problem. See \ref inventory.
#pragma once

#include <vector>

#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// The largest capacity, and the largest demand. The model has about capacity² / 2 choices.
inline constexpr unsigned max_inventory_capacity = 200;

/// The settings of inventory().
struct InventoryOptions {
  unsigned capacity = 3;      ///< From 1 to max_inventory_capacity.
  Rational order_cost = 4;    ///< For placing an order of any size.
  Rational unit_cost = 2;     ///< For each unit ordered.
  Rational holding_cost = 1;  ///< For each unit in stock once the order has arrived.
  Rational price = 8;         ///< For each unit sold.
  /// The chances that 0, 1, 2, ... units are asked for in a month. They sum to 1.
  std::vector<Rational> demand{fraction(1, 4), fraction(1, 2), fraction(1, 4)};
  Rational discount = 1;
};

/// The state is the stock, and the action is the number of units ordered, which arrive at once.
/// Demand beyond the stock is lost. Throws InputError on a setting out of range.
Model inventory(const InventoryOptions& options = {});

}  // namespace exactmdp
