#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "clgauge/device/device_identity.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/tune/protocol.hpp"

namespace clgauge {

/// Every result, a line each, as soon as it is known. One run at a time holds it.
class Journal {
 public:
  /// What earlier runs recorded under one key.
  struct History {
    struct Entry {
      Outcome outcome;
      /// The deadlines that it ran under, since a `timeout` says nothing of longer ones.
      std::string deadlines;
      /// The facts of its device that the key leaves out. An older line lacks them.
      std::string board_name{};
      std::uint64_t memory_bytes = 0;
    };
    /// In order. A later entry for the same candidate replaces an earlier one.
    std::vector<Entry> entries;
    /// The last final race, if no trial came after it.
    std::vector<Outcome> race;
    Seconds elapsed{};
  };

  /// Keeps nothing.
  Journal() = default;
  /// Throws InputError if another run holds the file, or it is not a journal.
  explicit Journal(std::filesystem::path path);

  /// The key of `workload`'s results on this board and driver: an earlier run's, or else one that is free.
  std::string key_for(const std::string& workload, const DeviceIdentity& device) const;
  History history(const std::string& key) const;

  // These throw InputError if the line cannot be written. The file then stays as it was.
  void record_trial(const std::string& key, const History::Entry& entry, Seconds elapsed);
  void record_race(const std::string& key, const std::vector<Outcome>& race, Seconds elapsed);
  void forget(const std::string& key);

 private:
  void load(std::string_view text);
  void replay(const Json& line);
  void append(const Json& line);

  std::filesystem::path path_;
  Descriptor file_;
  std::size_t length_ = 0;
  std::map<std::string, History> histories_;
};

}  // namespace clgauge
