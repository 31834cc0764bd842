#include "book/search.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "book/variation.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/generators/shrink.hpp"

namespace exactmdp::book {

CaseSearch::CaseSearch(TryCase try_case, ModelFamily family, std::uint64_t seed, Wanted wanted)
    : try_case_(std::move(try_case)), family_(std::move(family)), wanted_(wanted), random_(seed) {
  constexpr unsigned largest = 100;
  if (std::min(family_.max_states, family_.max_actions) < 1 ||
      std::max(family_.max_states, family_.max_actions) > largest)
    throw InputError("max_states and max_actions must be from 1 to 100");
  const auto is_discount = [](const Rational& x) { return 0 <= x && x <= 1; };
  if (family_.discounts.empty() || !std::ranges::all_of(family_.discounts, is_discount))
    throw InputError("there must be at least one discount, and each must be from 0 to 1");
  if (family_.largest_exponent < 0) throw InputError("largest_exponent must not be negative");
}

void CaseSearch::draw(int cases) {
  for (int i = 0; i < cases && !find_; ++i) {
    const auto tried = try_sample(draw_sample(family_, random_));
    if (tried->sample.draft.discount == 0) continue;
    for (const Closeness& closeness : tried->trial.closeness) {
      if (closeness.ratio.sign() > 0)
        goals_.at(closeness.claim).search.consider(lead_of(tried, closeness.claim));
    }
  }
}

void CaseSearch::draw_larger(int cases) {
  for (int i = 0; i < cases && !find_; ++i) try_sample(draw_larger_sample(family_, random_));
}

// A false constant is often attained too, by a simpler case than those that exceed it. So the
// search does not end there at once.
void CaseSearch::steer_until_attained(int cases) {
  const int last_tenth = cases / 10;
  steer(cases - last_tenth, [&](const Goal& goal) { return is_bound(goal) && !goal.is_attained; });
  steer(last_tenth, [](const Goal& goal) { return goal.closest.is_tight; });
}

void CaseSearch::hunt(int cases) {
  constexpr int random_cases = 100;
  constexpr int steered_cases = 900;
  const std::uint64_t last = cases_ + cases;
  const auto at_most = [&](int share) {
    return static_cast<int>(std::min<std::uint64_t>(share, last - cases_));
  };
  while (!find_ && cases_ < last) {
    draw(at_most(random_cases));
    steer(at_most(steered_cases), [](const Goal&) { return true; });
  }
}

// A steered find lies just past the edge, where nearly every simpler case holds again. So it is
// pushed further out and shrunk anew, a few times.
Trial CaseSearch::take_shrunk_find() {
  constexpr int attempts = 4;
  const auto size_of = [](const Tried& tried) {
    return std::pair(tried.trial.model.state_count(), describe(tried.trial).size());
  };
  Shared smallest = shrunk(std::exchange(find_, nullptr));
  for (int attempt = 0; attempt < attempts; ++attempt) {
    Shared other = shrunk(widened(smallest));
    if (size_of(*other) < size_of(*smallest)) smallest = std::move(other);
  }
  return smallest->trial;
}

// A simpler case may draw more than the one before, so the limit is what ensures an end.
CaseSearch::Shared CaseSearch::shrunk(Shared find) {
  int tries_left = 10'000;
  const auto try_edit = [&](const auto& edit) {
    Sample simpler = find->sample;
    edit(simpler);
    const Shared tried = run(std::move(simpler));
    if (fails_like(tried->trial, find->trial)) find = tried;
    return find == tried;
  };
  shrink_greedily([&] { return simplifications(find->sample, find->trial.draws, family_); },
                  try_edit, [&] { return tries_left-- > 0; });
  return find;
}

CaseSearch::Shared CaseSearch::widened(Shared find) {
  constexpr int steps = 150;
  const auto excess = [](const Trial& trial) {
    return trial.closeness.empty() ? Extended()
                                   : std::ranges::max(trial.closeness, {}, &Closeness::ratio).ratio;
  };
  // Twice the bound leaves room enough.
  for (int step = 0; step < steps && excess(find->trial) < Extended(2); ++step) {
    Shared tried = run(varied(find->sample, find->trial.draws, family_, random_));
    if (fails_like(tried->trial, find->trial) && excess(tried->trial) >= excess(find->trial))
      find = std::move(tried);
  }
  return find;
}

std::vector<Closeness> CaseSearch::closest_to_bounds() const {
  std::vector<Closeness> bounds;
  for (const Goal& goal : std::views::values(goals_)) {
    if (is_bound(goal)) bounds.push_back(goal.closest);
  }
  return bounds;
}

Extended CaseSearch::closest() const {
  Extended largest;
  for (const Goal& goal : std::views::values(goals_))
    largest = std::max(largest, goal.closest.ratio);
  return largest;
}

CaseSearch::Shared CaseSearch::run(Sample sample) {
  Trial trial = try_case_(to_example(sample));
  sample.tape = trial.draws.tape;
  for (const Closeness& closeness : trial.closeness) {
    Goal& goal = goals_[closeness.claim];
    if (closeness.ratio >= goal.closest.ratio) goal.closest = closeness;
    goal.is_attained |= sample.draft.discount > 0 && closeness.ratio == Extended(1);
  }
  return std::make_shared<const Tried>(Tried{std::move(sample), std::move(trial)});
}

CaseSearch::Shared CaseSearch::try_sample(Sample sample) {
  ++cases_;
  auto tried = run(std::move(sample));
  if (is_find(tried->trial)) find_ = tried;
  return tried;
}

bool CaseSearch::is_find(const Trial& trial) const {
  return wanted_ == Wanted::any_fault ? trial.faults.any() : trial.faults.conclusion.has_value();
}

bool CaseSearch::fails_like(const Trial& trial, const Trial& find) const {
  return is_find(trial) && trial.threw == find.threw;
}

// A case that does not reach the claim ranks below all that do.
CaseSearch::Lead CaseSearch::lead_of(Shared tried, const std::string& claim) const {
  const std::vector<Closeness>& all = tried->trial.closeness;
  const auto own = std::ranges::find(all, claim, &Closeness::claim);
  const double ratio = own == all.end() ? -1 : nearest_double(own->ratio);
  return {std::move(tried), {ratio, cases_}};
}

bool CaseSearch::is_bound(const Goal& goal) const {
  const auto is_tight = [](const Goal& any) { return any.closest.is_tight; };
  return is_tight(goal) || std::ranges::none_of(std::views::values(goals_), is_tight);
}

void CaseSearch::steer(int cases, const std::function<bool(const Goal&)>& is_open) {
  const std::uint64_t last = cases_ + cases;
  while (!find_ && cases_ < last) {
    std::vector<Goal*> open;
    for (Goal& goal : std::views::values(goals_)) {
      if (is_open(goal)) open.push_back(&goal);
    }
    if (open.empty()) return;
    Goal& goal = *open[rounds_++ % open.size()];
    climb(goal, [&] { return !find_ && cases_ < last && is_open(goal); });
  }
}

// A climb ends when it has long gained nothing worth having.
void CaseSearch::climb(Goal& goal, const std::function<bool()>& may_go_on) {
  constexpr int most_starts = 30;
  constexpr int patience = 60;
  constexpr double least_gain = 1.02;
  const std::string claim = goal.closest.claim;
  const auto try_fresh = [&] {
    Lead lead = lead_of(try_sample(plain_sample(family_, random_)), claim);
    for (int start = 1; start < most_starts && lead.score.first <= 0 && may_go_on(); ++start)
      lead = lead_of(try_sample(plain_sample(family_, random_)), claim);
    return lead;
  };
  const auto try_variant = [&](const Lead& best) {
    const auto& [sample, trial] = *best.tried;
    return lead_of(try_sample(varied(sample, trial.draws, family_, random_)), claim);
  };
  double mark = 0;
  int marked_at = 0;
  Lead best = goal.search.climb(try_fresh, try_variant, [&](const Lead& lead, int cases) {
    if (lead.score.first > least_gain * mark) {
      mark = lead.score.first;
      marked_at = cases;
    }
    return cases - marked_at < patience && may_go_on();
  });
  if (marked_at > 1) goal.search.consider(std::move(best));
}

}  // namespace exactmdp::book
