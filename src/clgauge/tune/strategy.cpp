#include "clgauge/tune/strategy.hpp"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "clgauge/core/generator.hpp"
#include "clgauge/core/text.hpp"

namespace clgauge {
namespace {

class Exhaustive : public Strategy {
 public:
  Exhaustive(const CandidateSpace& space, std::uint64_t /*seed*/) : space_(space) {}

  std::optional<Candidate> ask() override {
    return next_ < space_.size() ? std::optional(space_.at(next_++)) : std::nullopt;
  }

 private:
  const CandidateSpace& space_;
  std::size_t next_ = 0;
};

/// A shuffle, done one draw at a time, that stores only the places it has changed.
class Random : public Strategy {
 public:
  Random(const CandidateSpace& space, std::uint64_t seed)
      : space_(space), generator_(seed), left_(space.size()) {}

  std::optional<Candidate> ask() override {
    if (left_ == 0) return std::nullopt;
    const auto place = generator_.below(left_--);
    const auto drawn = index_at(place);
    moved_[place] = index_at(left_);
    return space_.at(drawn);
  }

 private:
  std::size_t index_at(std::size_t place) const { return moved_.contains(place) ? moved_.at(place) : place; }

  const CandidateSpace& space_;
  Generator generator_;
  std::size_t left_;
  std::unordered_map<std::size_t, std::size_t> moved_;
};

template <class Kind>
std::unique_ptr<Strategy> make_strategy(const CandidateSpace& space, std::uint64_t seed) {
  return std::make_unique<Kind>(space, seed);
}

}  // namespace

MakeStrategy choose_strategy(const TuneOptions& options) {
  // The start of a space is a poor sample of it.
  const auto* const usual = options.max_evaluations || options.max_time ? "random" : "exhaustive";
  const auto name = options.strategy.empty() ? usual : options.strategy;
  const std::map<std::string, MakeStrategy> strategies{{"exhaustive", make_strategy<Exhaustive>},
                                                       {"random", make_strategy<Random>}};
  if (strategies.contains(name)) return strategies.at(name);
  std::vector<std::string> names;
  names.reserve(strategies.size());
  for (const auto& entry : strategies) names.push_back(entry.first);
  throw InputError(fmt::format("there is no strategy '{}'. {}", name, suggest(name, names)));
}

}  // namespace clgauge
