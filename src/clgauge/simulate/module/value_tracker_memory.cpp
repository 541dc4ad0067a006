// How doubt passes through memory.

#include "clgauge/simulate/module/value_tracker.hpp"

namespace clgauge::simulator {
namespace {

bool is_global(const MemoryAccess& access) { return access.space() == oclgrind::AddrSpaceGlobal; }

/// Which operand is the value of a plain or a vector store.
bool stores_first_operand(const Operation& operation) {
  return llvm::isa<llvm::StoreInst>(operation.instruction) || operation.callee.startswith("vstore");
}

/// A scalar stands for all lanes.
std::uint16_t lanes_of_element(std::size_t index, std::size_t elements) {
  return elements > 1 ? static_cast<std::uint16_t>(1U << index) : UINT16_MAX;
}

}  // namespace

Doubt ValueTracker::address_of(const Item& item, const Operation& operation) {
  Doubt doubt;
  const bool has_index = operation.callee.startswith("vload") || operation.callee.startswith("vstore");
  for (unsigned i = stores_first_operand(operation) ? 1 : 0; i < operation.operands.size(); ++i) {
    const bool is_coordinate =
        operation.callee.startswith("read_image") || (operation.callee.startswith("write_image") && i == 1);
    if (has_index || is_coordinate || operation.instruction->getOperand(i)->getType()->isPointerTy())
      doubt |= operand(item, operation, i);
  }
  return doubt;
}

std::span<ValueTracker::ByteState> ValueTracker::states_of(const MemoryAccess& access) {
  auto& states = arrays_[{access.memory, access.memory->extractBuffer(access.address)}];
  if (states.empty()) {
    // A struct that is passed by value has its value from the start.
    const auto* const buffer = access.memory->getBuffer(access.address);
    const bool is_argument = access.space() == oclgrind::AddrSpacePrivate &&
                             access.memory->extractBuffer(access.address) <= code_.arguments_by_value;
    states.resize(buffer->size, {.was_written = is_argument, .doubt = {}});
  }
  return std::span(states).subspan(access.memory->extractOffset(access.address), access.size);
}

Doubt ValueTracker::read(const MemoryAccess& access, const Operation& operation, std::size_t offset,
                         std::size_t size) {
  // What a stray read gives is unknown, and it has been reported.
  if (!access.is_valid()) return {.is_unknown = true};
  const auto never_written = [&] {
    auto part = access;
    part.address += offset;
    part.size = static_cast<std::uint32_t>(size);
    return Doubt{1, false, add_origin(operation.id, none, [&] { return name_of_(part); })};
  };
  if (is_global(access)) {
    const auto buffer = access.memory->extractBuffer(access.address);
    const bool is_unfilled = unfilled_.contains(buffer);
    if (unknown_.contains(buffer) || (distrusts_global_ && (is_unfilled || outputs_.contains(buffer))))
      return {.is_unknown = true};
    for (auto byte = access.address + offset; is_unfilled && byte < access.address + offset + size; ++byte) {
      if ((written_[byte / 64] >> (byte % 64) & 1U) == 0) return never_written();
    }
    return {};
  }
  // A word of which some bytes are set, as through a union, counts as set.
  const auto states = states_of(access).subspan(offset, size);
  Doubt doubt{.is_unknown = distrusts_arrays_};
  if (std::ranges::none_of(states, &ByteState::was_written))
    return distrusts_arrays_ ? doubt : never_written();
  for (const auto& state : states) doubt |= state.doubt;
  if (std::ranges::any_of(states,
                          [](const ByteState& state) { return state.was_written && state.doubt.unset == 0; }))
    doubt.unset = 0;
  return doubt;
}

void ValueTracker::write(const MemoryAccess& access, std::size_t offset, std::size_t size, Doubt doubt) {
  if (!access.is_valid()) return;
  if (!is_global(access)) {
    std::ranges::fill(states_of(access).subspan(offset, size), ByteState{true, doubt});
    return;
  }
  const auto buffer = access.memory->extractBuffer(access.address);
  outputs_.insert(buffer);
  if (doubt.is_unknown) unknown_.insert(buffer);
  if (!unfilled_.contains(buffer)) return;
  for (auto byte = access.address + offset; byte < access.address + offset + size; ++byte)
    written_[byte / 64] |= std::uint64_t{1} << (byte % 64);
}

// A struct's padding is never set, so only a copy of nothing but unset bytes counts as an output.
void ValueTracker::copy(const Operation& operation, const MemoryAccess& from, const MemoryAccess& to,
                        Doubt& output) {
  for (std::size_t i = 0; i < from.size; ++i) {
    const auto doubt = read(from, operation, i, 1);
    write(to, i, 1, doubt);
    if (is_global(to) && (i == 0 || doubt.unset == 0)) output = doubt;
  }
}

Doubt ValueTracker::copy_asynchronously(std::span<const MemoryAccess> copies, const Operation& wait) {
  Doubt all;
  for (std::size_t i = 0; i + 1 < copies.size(); i += 2) {
    Doubt output;
    copy(wait, copies[i], copies[i + 1], output);
    all |= output;
  }
  return all;
}

void ValueTracker::access_memory(const Operation& operation, const Item& state,
                                 std::span<const MemoryAccess> accesses, Doubt& result, Doubt& output) {
  if (operation.callee.startswith("llvm.mem") && accesses.size() == 2)
    return copy(operation, accesses[0], accesses[1], output);
  const bool is_load =
      llvm::isa<llvm::LoadInst>(operation.instruction) || operation.callee.startswith("vload");
  const bool is_store = stores_first_operand(operation);
  const auto* const type =
      (is_store ? operation.instruction->getOperand(0) : operation.instruction)->getType();
  const auto elements = (is_load || is_store) && accesses.size() == 1 ? elements_of(type) : 1;
  Doubt given;
  if (is_store) given = operand(state, operation, 0);
  if (!is_load && !is_store) given = all_operands(state, operation);

  for (const auto& access : accesses) {
    const auto size = access.size / elements;
    for (std::size_t i = 0; i < elements; ++i) {
      const auto lanes = lanes_of_element(i, elements);
      auto stored = given;
      stored.unset &= lanes;
      if (access.kind != MemoryAccess::Kind::write) {
        auto doubt = read(access, operation, i * size, size);
        if (!operation.callee.endswith("_xchg")) stored |= doubt;
        if (doubt.unset != 0) doubt.unset = lanes;
        result |= doubt;
      }
      if (access.kind == MemoryAccess::Kind::read) continue;
      write(access, i * size, size, stored);
      if (is_global(access)) output |= stored;
    }
  }
}

}  // namespace clgauge::simulator
