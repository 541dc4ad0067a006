#pragma once

#include <gmock/gmock.h>

#include <cstring>

#include "clgauge/spec/space_walk.hpp"
#include "clgauge/spec/workload.hpp"
#include "support/scratch.hpp"

namespace clgauge::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Texts = std::vector<std::string>;
using Cases = std::vector<std::pair<std::string, std::string>>;

/// A folder with k.cl, for specs that differ only in a few keys.
class SpecFolder : public testing::Test {
 protected:
  SpecFolder() { scratch.write("k.cl", "kernel void k() {}\n"); }

  /// `keys` start on line 2. A `global` is added if they have none.
  std::vector<Workload> load(const std::string& keys, const Texts& assignments = {}) const {
    const std::string global = keys.find("\"global\"") == std::string::npos ? R"( "global": [64],)" : "";
    return load_workloads(
        scratch.write("k.json", R"({"source": "k.cl", "kernel": "k",)" + global + '\n' + keys + '}'),
        assignments);
  }

  /// `keys` are all but the name.
  ArgumentPlan argument(const std::string& keys) const {
    return load(R"("sizes": {"n": 6}, "args": [{"name": "a", )" + keys + "}]")
        .at(0)
        .arguments({}, 64, 16)
        .at(0);
  }

  /// The first error on the way from the text to a launch.
  std::string error_of(const std::string& keys, const Texts& assignments = {}) const {
    return message_of([&] {
      for (const auto& workload : load(keys, assignments)) {
        const auto configuration = workload.space().first();
        const auto geometry = workload.geometry(configuration, Role::candidate);
        workload.arguments(configuration, geometry.global, geometry.local);
        workload.work(configuration);
        workload.rtol();
      }
    });
  }

  Scratch scratch;
};

template <class T>
std::vector<T> values_in(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

inline std::vector<Configuration> all_of(const SearchSpace& space) {
  std::vector<Configuration> configurations;
  for (SpaceWalk walk(space); walk.advance();) configurations.push_back(space.configuration_at(walk.point()));
  return configurations;
}

inline Texts printed(const std::vector<Configuration>& configurations) {
  Texts texts;
  for (const auto& configuration : configurations) texts.push_back(to_string(configuration));
  return texts;
}

}  // namespace clgauge::test
