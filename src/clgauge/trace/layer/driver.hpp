#pragma once

#include <cstring>
#include <string>

#include "clgauge/trace/wire/calls.hpp"

namespace clgauge::layer {

/// What lies beneath the layer. Never call it with a lock held: drivers run the program's callbacks, which
/// come back through the hooks.
inline cl_icd_dispatch driver{};

/// The answer of a clGet...Info call, or zero.
template <class T, class Query, class... Subject>
T ask(Query query, Subject... subject) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): many answers are handles.
  return query(subject..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <class Query, class... Subject>
std::string ask_text(Query query, Subject... subject) {
  std::size_t size = 0;
  if (query(subject..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if (query(subject..., size, text.data(), nullptr) != CL_SUCCESS) return {};
  text.resize(std::strlen(text.c_str()));
  return text;
}

/// Answers a clGet...Info call.
inline cl_int answer(const void* value, std::size_t size, std::size_t room, void* into,
                     std::size_t* size_out) {
  if (into != nullptr && room < size) return CL_INVALID_VALUE;
  if (into != nullptr && size > 0) std::memcpy(into, value, size);
  if (size_out != nullptr) *size_out = size;
  return CL_SUCCESS;
}

// Each puts its hooks in the table.
void hook_queues(cl_icd_dispatch& table);
void hook_events(cl_icd_dispatch& table);
void hook_programs(cl_icd_dispatch& table);
void hook_kernels(cl_icd_dispatch& table);
void hook_launches(cl_icd_dispatch& table);
void hook_transfers(cl_icd_dispatch& table);
void hook_waiting(cl_icd_dispatch& table);
void hook_contexts(cl_icd_dispatch& table);

}  // namespace clgauge::layer
