#include "clgauge/simulate/module/buffers.hpp"

#include <fmt/format.h>
#include <llvm/IR/Module.h>

namespace clgauge::simulator {
namespace {

bool is_image(const llvm::Type* pointer) {
  const auto* const type = llvm::dyn_cast<llvm::StructType>(pointer->getPointerElementType());
  return type != nullptr && type->hasName() && type->getName().startswith("opencl.image");
}

std::int64_t element_bytes_of(const llvm::Value& pointer, bool of_lane = false) {
  const auto* type = pointer.getType()->getPointerElementType();
  while (type->isArrayTy()) type = type->getArrayElementType();
  return type->isSized() ? std::max(oclgrind::getTypeSize(of_lane ? type->getScalarType() : type), 1U) : 1;
}

/// Clang names a kernel's local array "kernel.array", and inlining adds ".i".
std::string source_name(const llvm::Value& pointer) {
  const auto [head, tail] = pointer.getName().split('.');
  return (llvm::isa<llvm::GlobalVariable>(pointer) && !tail.empty() ? tail.split('.').first : head).str();
}

std::uint64_t start_of(const llvm::Value& pointer, const oclgrind::TypedValue& value) {
  if (is_image(pointer.getType())) return (*reinterpret_cast<oclgrind::Image* const*>(value.data))->address;
  return value.getPointer();
}

}  // namespace

std::uint64_t address_of_argument(const oclgrind::KernelInvocation& launch, std::size_t position) {
  const auto& kernel = *launch.getKernel();
  const auto* const argument = kernel.getFunction()->getArg(static_cast<unsigned>(position));
  const auto* const type = argument->getType();
  if (!type->isPointerTy() || (type->getPointerAddressSpace() != oclgrind::AddrSpaceGlobal &&
                               type->getPointerAddressSpace() != oclgrind::AddrSpaceConstant))
    return 0;
  const auto found = std::find_if(kernel.values_begin(), kernel.values_end(),
                                  [&](const auto& entry) { return entry.first == argument; });
  return start_of(*argument, found->second);
}

std::optional<Buffers::Variable> Buffers::variable_near(const MemoryAccess& access) const {
  const auto* const item = items_[access.item == none ? 0 : access.item];
  std::optional<Variable> nearest;
  const auto consider = [&](const llvm::Value& pointer) {
    if (!pointer.getType()->isPointerTy() || pointer.getType()->getPointerElementType()->isFunctionTy())
      return;
    auto space = pointer.getType()->getPointerAddressSpace();
    if (space == oclgrind::AddrSpaceConstant) space = oclgrind::AddrSpaceGlobal;
    const auto value = item->getOperand(&pointer);
    if (space != access.space() || value.data == nullptr) return;
    const auto start = start_of(pointer, value);
    const auto offset = static_cast<std::int64_t>(access.address - start);
    // Oclgrind's buffers lie this far apart.
    const auto reach =
        static_cast<std::int64_t>(const_cast<oclgrind::Memory*>(access.memory)->getMaxAllocSize() / 2);
    if (!access.memory->isAddressValid(start) || offset < -reach || offset > reach ||
        (nearest && std::abs(nearest->offset) <= std::abs(offset)))
      return;
    const auto size = access.memory->getBuffer(start)->size - access.memory->extractOffset(start);
    nearest = {source_name(pointer), element_bytes_of(pointer), offset, static_cast<std::int64_t>(size),
               element_bytes_of(pointer, true)};
  };
  const auto& kernel = *launch_.getKernel();
  for (const auto& argument : kernel.getFunction()->args()) consider(argument);
  for (const auto& variable : kernel.getFunction()->getParent()->globals()) consider(variable);
  for (const auto& operation : code_.operations) {
    if (llvm::isa<llvm::AllocaInst>(operation.instruction)) consider(*operation.instruction);
  }
  return nearest;
}

std::string Buffers::element_at(const MemoryAccess& access) const {
  const auto variable = variable_near(access);
  if (!variable) return "memory";
  const auto& [name, element_bytes, offset, size, lane_bytes] = *variable;
  auto element = size == element_bytes ? name : fmt::format("{}[{}]", name, offset / element_bytes);
  if (lane_bytes == element_bytes || std::cmp_greater(access.size, lane_bytes)) return element;
  return fmt::format("{}.s{:x}", element, offset % element_bytes / lane_bytes);
}

std::string Buffers::describe_stray(const MemoryAccess& access) const {
  const auto who = fmt::format("{} {}", name_of_item(access.item), verb_of(access.kind));
  const auto variable = variable_near(access);
  if (!variable) return who + " through a null or wild pointer";
  const auto element = variable->element_bytes;
  // The first element that lies outside.
  const auto offset = variable->offset < 0 ? variable->offset - element + 1
                                           : std::max(variable->offset, variable->size / element * element);
  return fmt::format("{} {}[{}], and {} has {} element{}", who, variable->name, offset / element,
                     variable->name, variable->size / element, variable->size / element == 1 ? "" : "s");
}

std::string Buffers::name_of_item(std::uint32_t item) const {
  if (item == none) return "an asynchronous copy";
  return simulator::name_of_item(items_[item]->getGlobalID(), launch_.getWorkDim());
}

std::string name_of_item(const oclgrind::Size3& global_id, std::size_t dimensions) {
  if (dimensions == 1) return fmt::format("work-item {}", global_id.x);
  return fmt::format("work-item ({}, {}{})", global_id.x, global_id.y,
                     dimensions == 3 ? fmt::format(", {}", global_id.z) : "");
}

const char* verb_of(MemoryAccess::Kind kind) {
  return kind == MemoryAccess::Kind::read    ? "reads"
         : kind == MemoryAccess::Kind::write ? "writes"
                                             : "updates";
}

}  // namespace clgauge::simulator
