#include "clgauge/simulate/module/checker.hpp"

#include <fmt/format.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "clgauge/simulate/module/buffers.hpp"
#include "clgauge/simulate/module/race_detector.hpp"
#include "clgauge/simulate/module/value_tracker.hpp"

namespace clgauge::simulator {
namespace {

using enum KernelFault::Kind;

/// Their records take about 1 GiB.
constexpr std::size_t most_words_tracked = 10'000'000;

/// An index past one dimension of an array may still land inside the array, on another row.
std::optional<std::string> index_outside_array(const llvm::Instruction& access,
                                               const oclgrind::WorkItem& item) {
  for (const auto* pointer = llvm::getLoadStorePointerOperand(&access); pointer != nullptr;) {
    const auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer);
    if (step == nullptr) break;
    const llvm::Type* outer = nullptr;
    for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
      // An array of one element often stands for one of any length.
      if (outer != nullptr && outer->isArrayTy() && outer->getArrayNumElements() > 1) {
        const auto value = item.getOperand(index.getOperand()).getSInt();
        if (static_cast<std::uint64_t>(value) >= outer->getArrayNumElements())
          return fmt::format("uses index {} in a dimension of {}", value, outer->getArrayNumElements());
      }
      outer = index.getIndexedType();
    }
    // Only a chain of subscripts counts: p = &a[n] followed by p[-1] is right.
    const auto* const first = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
    pointer = first != nullptr && first->isZero() ? step->getPointerOperand() : nullptr;
  }
  return std::nullopt;
}

/// Clang loads a whole vector for `v[i].x`. These are the elements that the source reads, or none for all.
std::vector<std::uint64_t> elements_read(const llvm::Instruction& access) {
  std::vector<std::uint64_t> elements;
  if (!llvm::isa<llvm::LoadInst>(access) || !access.getType()->isVectorTy()) return elements;
  for (const auto* const user : access.users()) {
    const auto* const index = llvm::isa<llvm::ExtractElementInst>(user)
                                  ? llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(1))
                                  : nullptr;
    const auto* const shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user);
    if (index != nullptr) {
      elements.push_back(index->getZExtValue());
    } else if (shuffle != nullptr && llvm::isa<llvm::UndefValue>(shuffle->getOperand(1))) {
      llvm::copy_if(shuffle->getShuffleMask(), std::back_inserter(elements),
                    [](int element) { return element >= 0; });
    } else {
      return {};
    }
  }
  return elements;
}

class Checker : public Observer {
 public:
  Checker(const oclgrind::KernelInvocation& launch, const KernelCode& code, const LaunchRequest& request,
          LaunchOutcome& outcome)
      : launch_(launch),
        code_(code),
        outcome_(outcome),
        values_(code, *request.written,
                [this](const MemoryAccess& access) { return buffers_->element_at(access); }) {
    const auto buffer_of = [&](std::size_t position) {
      return launch.getContext()->getGlobalMemory()->extractBuffer(address_of_argument(launch, position));
    };
    for (const auto position : request.unfilled) values_.mark_unfilled(buffer_of(position));
    for (const auto position : request.unknown) values_.mark_unknown(buffer_of(position));
  }

  void begin_group(std::span<oclgrind::WorkItem* const> items) override {
    buffers_.emplace(launch_, code_, items);
    values_.begin_group(items.size());
    astray_until_.assign(items.size(), 0);
    group_starts_.push_back(items.front()->getGlobalID());
    races_.begin_group(number_of(0));
  }

  void executed(const WarpStep& step) override {
    auto rest = step.accesses;
    for_each_lane(step.lanes, [&](std::uint32_t lane) {
      const auto item = step.item_at(lane);
      const auto own =
          rest.first(std::ranges::find_if(rest, [&](auto& one) { return one.item != item; }) - rest.begin());
      rest = rest.subspan(own.size());
      check(step.operation, *step.items[lane], item, own);
    });
  }

  void passed_barrier(const Operation& barrier, std::uint32_t fences, std::span<const MemoryAccess> copies,
                      double /*weight*/) override {
    report_unset(values_.copy_asynchronously(copies, barrier), barrier, none, "writes it out");
    for (const auto& access : copies) check_access(barrier, access);
    races_.pass_barrier(fences);
  }

  bool diverged_at_barrier(const Operation& barrier, std::size_t arrived) override {
    if (!is_any_astray()) {
      report(divergent_barrier, barrier.id, none, [&] {
        return fmt::format("only {} of the {} work-items reach it, in the work-group that starts with {}",
                           arrived, astray_until_.size(), buffers_->name_of_item(0));
      });
    }
    // Races would follow that are only this fault again.
    return false;
  }

  void skipped_rounds(const Loop& loop, std::uint32_t warp) override {
    const auto first = warp * static_cast<std::uint32_t>(warp_size);
    values_.skip_rounds(loop, first, std::min(warp_size, astray_until_.size() - first));
  }

  void objected(const Operation& operation, std::uint32_t item, std::string_view complaint) override {
    if (is_any_astray()) return;
    report(complaint.starts_with("Work-group divergence") ? divergent_barrier : invalid_operation,
           operation.id, none, [&] {
             return fmt::format("in {}, Oclgrind says: {}", buffers_->name_of_item(item),
                                complaint.substr(0, complaint.find('\n')));
           });
  }

  // A read that comes too early finds no value, which is only its race again.
  void end_group() override {
    const auto found = outcome_.faults;
    std::erase_if(outcome_.faults, [&](const KernelFault& fault) {
      return fault.kind == uninitialized_value && llvm::any_of(found, [&](const KernelFault& race) {
               return race.kind == data_race && race.line == fault.line;
             });
    });
  }
  bool has_seen_enough() const override { return races_.words_tracked() > most_words_tracked; }

 private:
  bool is_any_astray() const {
    return llvm::any_of(astray_until_, [](auto id) { return id != 0; });
  }

  /// An asynchronous copy takes the number after the work-group's last work-item.
  std::uint32_t number_of(std::uint32_t item) const {
    const auto size = astray_until_.size();
    return static_cast<std::uint32_t>((group_starts_.size() - 1) * (size + 1) +
                                      std::min<std::size_t>(item, size));
  }

  std::string name_of_number(std::uint32_t number) const {
    const auto size = astray_until_.size();
    if (number % (size + 1) == size) return buffers_->name_of_item(none);
    auto id = group_starts_[number / (size + 1)];
    const oclgrind::Size3 local(number % (size + 1), launch_.getLocalSize());
    for (unsigned i = 0; i < 3; ++i) id[i] += local[i];
    return name_of_item(id, launch_.getWorkDim());
  }

  template <class Message>
  void report(KernelFault::Kind kind, std::uint32_t operation, std::uint32_t other, const Message& message) {
    if (!reported_.emplace(kind, operation, other).second) return;
    KernelFault fault{kind, code_.line_of(operation), {}, {}};
    if (other != none) fault.other_line = code_.line_of(other);
    if (llvm::any_of(outcome_.faults, [&](const KernelFault& known) { return known.is_same_as(fault); }))
      return;
    fault.message = message();
    outcome_.faults.push_back(std::move(fault));
  }

  void report_unset(const Doubt& doubt, const Operation& user, std::uint32_t item, const char* use) {
    if (doubt.unset == 0) return;
    const auto& origin = values_.origin_of(doubt);
    report(uninitialized_value, origin.operation, user.id, [&] {
      return fmt::format("{} was never given a value, and {} {} at {}", origin.name,
                         buffers_->name_of_item(item), use, to_string(code_.line_of(user.id)));
    });
  }

  bool is_astray(const Operation& operation, std::uint32_t item) {
    auto& until = astray_until_[item];
    if (until == 0) return false;
    if (until == none ||
        operation.instruction->getParent() != code_.operations[until].instruction->getParent())
      return true;
    const bool is_phi = llvm::isa<llvm::PHINode>(operation.instruction);
    if (is_phi) values_.distrust_phi(item, operation.id);
    if (!is_phi) until = 0;
    return is_phi;
  }

  void check(const Operation& operation, const oclgrind::WorkItem& item, std::uint32_t index,
             std::span<const MemoryAccess> accesses) {
    const auto [decision, output] = values_.execute(operation, item, index, accesses);
    const bool is_branch = operation.instruction->isTerminator();
    if (is_astray(operation, index)) return;
    // A write to an unknown place leaves the right place unwritten.
    if (decision.is_unknown && (is_branch || operation.instruction->mayWriteToMemory())) {
      if (is_branch) astray_until_[index] = operation.meeting_place;
      values_.distrust_memory();
      outcome_.met_unknown_values = true;
    }
    report_unset(decision, operation, index, is_branch ? "branches on it" : "makes an address of it");
    report_unset(output, operation, index, "writes it out");
    if (decision || accesses.empty()) {
      outcome_.met_unknown_values = outcome_.met_unknown_values || decision.is_unknown;
      return;
    }
    for (const auto& access : accesses) check_access(operation, access);
    if (const auto stray = index_outside_array(*operation.instruction, item)) {
      report(out_of_bounds, operation.id, none,
             [&] { return fmt::format("{} {}", buffers_->name_of_item(index), *stray); });
    }
  }

  void check_access(const Operation& operation, const MemoryAccess& access) {
    if (!access.is_valid()) {
      report(out_of_bounds, operation.id, none, [&] { return buffers_->describe_stray(access); });
      return;
    }
    if (access.space() == oclgrind::AddrSpacePrivate) return;
    const auto elements = elements_read(*operation.instruction);
    if (elements.empty()) return check_for_race(operation, access);
    auto part = access;
    part.size = operation.instruction->getType()->getScalarSizeInBits() / 8;
    for (const auto element : elements) {
      part.address = access.address + element * part.size;
      check_for_race(operation, part);
    }
  }

  void check_for_race(const Operation& operation, const MemoryAccess& access) {
    const auto other = races_.add(access, number_of(access.item), operation);
    if (!other) return;
    auto first =
        RaceDetector::Access{.item = number_of(access.item), .operation = operation.id, .kind = access.kind};
    auto second = *other;
    // Whichever ran first here, it is the read that may get the wrong value.
    if (second.kind == MemoryAccess::Kind::read) std::swap(first, second);
    report(data_race, first.operation, second.operation, [&] {
      const auto* const fence = access.space() == oclgrind::AddrSpaceLocal ? "LOCAL" : "GLOBAL";
      return fmt::format("{} {} {}, which {} {} at {}. {}", name_of_number(first.item), verb_of(first.kind),
                         buffers_->element_at(access), name_of_number(second.item), verb_of(second.kind),
                         to_string(code_.line_of(second.operation)),
                         races_.is_in_this_group(*other)
                             ? fmt::format("No barrier(CLK_{}_MEM_FENCE) lies between them", fence)
                             : "They are in different work-groups, which no barrier can order");
    });
  }

  const oclgrind::KernelInvocation& launch_;
  const KernelCode& code_;
  LaunchOutcome& outcome_;
  ValueTracker values_;
  RaceDetector races_;
  std::optional<Buffers> buffers_;
  /// The global id of each work-group's first work-item.
  std::vector<oclgrind::Size3> group_starts_;
  /// By work-item. After a branch on an unknown value, the real run may do other things until the paths meet
  /// at this operation. Otherwise it is 0.
  std::vector<std::uint32_t> astray_until_;
  std::set<std::tuple<KernelFault::Kind, std::uint32_t, std::uint32_t>> reported_;
};

}  // namespace

std::unique_ptr<Observer> make_checker(const oclgrind::KernelInvocation& launch, const KernelCode& code,
                                       const LaunchRequest& request, LaunchOutcome& outcome) {
  return std::make_unique<Checker>(launch, code, request, outcome);
}

}  // namespace clgauge::simulator
