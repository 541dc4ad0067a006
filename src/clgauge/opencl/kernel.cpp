#include "clgauge/opencl/kernel.hpp"

#include "clgauge/opencl/program_cache.hpp"

namespace clgauge {

Kernel::Kernel(const Session& session, const Source& source, const std::string& name,
               std::string_view options, Where where)
    : session_(session),
      compiled_(program_cache(session).kernel(session.program(source, options), name, source.name.string())),
      where_(where) {}

Kernel::Kernel(Session session, const cl::Program& program, const std::string& name, Where where)
    : session_(std::move(session)),
      compiled_(program_cache(session_).kernel(program, name, to_string(where) + ": the program")),
      where_(where) {}

Kernel::Kernel(Session session, const cl::Kernel& kernel, Where where)
    : session_(std::move(session)),
      compiled_(checked([&] { return program_cache(session_).adopt(kernel); }, where)),
      where_(where) {}

const cl::Kernel& Kernel::handle() const { return compiled_->handle; }
const std::string& Kernel::name() const { return compiled_->signature.kernel; }
const CompiledKernel& compiled(const Kernel& kernel) { return *kernel.compiled_; }

GroupLimits Kernel::limits() const {
  const auto& device = session_.info();
  auto required = std::span<const std::size_t>(compiled_->required_group_size);
  while (required.size() > 1 && required.back() == 1) required = required.first(required.size() - 1);
  return {.device_max_size = device.max_group_size,
          .kernel_max_size = compiled_->max_group_size,
          .max_extent = device.max_group_extent,
          .preferred_multiple = std::max<std::size_t>(compiled_->preferred_multiple, 1),
          .compute_units = std::max<std::size_t>(device.compute_units, 1),
          .required = required.front() == 0 ? Extent() : Extent::from(required),
          .local_memory_bytes = device.local_memory_bytes,
          .local_bytes_per_group = compiled_->local_memory_bytes,
          .non_uniform = compiled_->may_be_non_uniform};
}

Kernel load_kernel(const std::filesystem::path& file, const std::string& name, std::string_view device,
                   std::string_view options, SourceLocation where) {
  const auto source = Source::from_file(file);
  return {Session(device), source, name, options, where};
}

}  // namespace clgauge
