#include "clgauge/spec/space_census.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clgauge {
namespace {

/// Of one factor, in positions: 16 MB.
constexpr std::size_t most_kept_positions = 4'000'000;
/// For each parameter of a factor that is not listed.
constexpr std::size_t moves_in_a_sample = 4;

}  // namespace

SpaceCensus::SpaceCensus(const SearchSpace& space, std::uint64_t steps)
    : dimensions_(space.parameters().size()) {
  auto factors = space.factors();
  // The small ones go first, and leave their steps to the large.
  std::ranges::stable_sort(factors, {}, [](const auto& factor) { return factor.space.combinations(); });
  for (auto& factor : factors) {
    const auto share = steps / (factors.size() - parts_.size());
    auto& part = parts_.emplace_back(std::move(factor));
    count_ *= take_count(part, share);
    steps -= std::min(share, part.walk.steps());
    is_exact_ = is_exact_ && part.walk.advance(0) == SpaceWalk::Stop::ended;
  }
}

double SpaceCensus::take_count(Part& part, std::uint64_t steps) {
  auto& walk = part.walk;
  const auto keep = [&](const SpaceIndex& point) {
    const bool has_room = part.members.size() < most_kept_positions;
    if (has_room) part.members.insert(part.members.end(), point.begin(), point.end());
    return has_room;
  };
  // One parameter is always listed: it was sifted whole already.
  const auto limit = part.factor.positions.size() <= 1 ? UINT64_MAX : walk.steps() + steps;
  double walked = 0;
  part.is_listed = true;
  for (; walk.advance(limit) == SpaceWalk::Stop::found; ++walked) part.is_listed = keep(walk.point());
  const bool ended = walk.advance(0) == SpaceWalk::Stop::ended;
  if (ended && walked == 0) walk.throw_empty();
  part.is_listed = part.is_listed && ended;
  if (part.is_listed) return walked;

  // What the walk found is all from one corner.
  auto corner = std::exchange(part.members, {});
  Generator generator(0);
  double sum = 0;
  std::size_t draws = 0;
  const auto end = walk.steps() + steps;
  for (SpaceIndex point; draws == 0 || walk.steps() < end; ++draws) {
    const double choices = walk.draw(generator, point);
    if (choices > 0) keep(point);
    sum += choices;
  }
  if (part.members.empty()) part.members = std::move(corner);
  if (part.members.empty()) keep(part.factor.space.point_of(part.factor.space.first()).value());
  return ended ? walked : std::max({1.0, walked, std::round(sum / static_cast<double>(draws))});
}

std::string SpaceCensus::count_in_words() const {
  return is_exact_ && count_ <= largest_exact_count ? fmt::format("{:.0f}", count_)
                                                    : fmt::format("about {:.2g}", count_);
}

SpaceIndex SpaceCensus::sample(Generator& generator) const {
  SpaceIndex whole(dimensions_);
  for (const auto& part : parts_) {
    const auto& [space, positions] = part.factor;
    const auto width = positions.size();
    if (width == 0) continue;
    const auto member = std::span(part.members).subspan(generator.below(part.members.size() / width) * width);
    SpaceIndex point(member.begin(), member.begin() + std::ssize(positions));
    // Moves that are as likely as their reverse lead away from the kept points, and towards a uniform choice.
    for (std::size_t move = 0; !part.is_listed && move < moves_in_a_sample * width; ++move) {
      const auto i = generator.below(width);
      const auto before = point[i];
      point[i] = static_cast<std::uint32_t>(generator.below(space.parameters()[i].values.size()));
      if (!part.walk.accepts(point)) point[i] = before;
    }
    for (std::size_t i = 0; i < width; ++i) whole[positions[i]] = point[i];
  }
  return whole;
}

}  // namespace clgauge
