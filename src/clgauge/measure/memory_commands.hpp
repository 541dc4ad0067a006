#pragma once

#include <cstddef>
#include <span>

#include "clgauge/opencl/session.hpp"

// The same few commands for buffers and for images.

namespace clgauge {

/// Without any row padding.
std::size_t content_size(const cl::Memory& memory);
/// Uninitialised, with the same size and format.
cl::Memory allocate_like(const Session& session, const cl::Memory& memory);

void copy_memory(const Session& session, const cl::Memory& from, const cl::Memory& to);
void copy_buffer_part(const Session& session, const cl::Memory& from, const cl::Memory& to,
                      std::size_t offset, std::size_t bytes);
void write_memory(const Session& session, const cl::Memory& memory, std::span<const std::byte> content);
void read_memory(const Session& session, const cl::Memory& memory, std::span<std::byte> content);

/// Fills with bits that are NaN as half, float and double, and an unlikely integer.
void poison_memory(const Session& session, const cl::Memory& memory);
/// What it puts at that offset in memory of that size.
std::byte poison_byte(std::size_t offset, std::size_t size);
/// Whether those bytes of a buffer's whole `content` are what poison_memory() put there.
bool is_poison_at(std::span<const std::byte> content, std::size_t offset, std::size_t length);

}  // namespace clgauge
