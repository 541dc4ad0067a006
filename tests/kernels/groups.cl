// Kernels named free_* mean the same at any local size, and those named bound_* may not.

#define LANE() \
  get_local_id(0)
#define DEFINE_GETTER(name) int name(void) { return 1; }
#define VOID kernel void

int group(void) { return get_group_id(0); }
int indirectly(void) { return group(); }

DEFINE_GETTER(one)

VOID free_plain(global int* a) {
  /* barrier(CLK_LOCAL_MEM_FENCE); } */
  a[get_global_id(0)] = one() + '}';  // get_local_id
}

kernel void free_spelled_out(global int* a) {
  const int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  a[i] = i;
}

kernel void bound_by_helper(global int* a) { a[get_global_id(0)] = indirectly(); }
kernel void bound_by_macro(global int* a) { a[get_global_id(0)] = LANE(); }
kernel void bound_by_option(global int* a) { a[get_global_id(0)] = FROM_OPTIONS(0); }
kernel void bound_by_call(global int* a) { bound_by_macro(a); }
kernel __attribute__((reqd_work_group_size(32, 1, 1))) void bound_by_attribute(global int* a) { a[0] = 1; }

kernel void bound_by_memory(global int* a) {
  local int shared;
  a[get_global_id(0)] = atomic_inc(&shared);
}

kernel void bound_for_other_data(global int* a) {
  if (a[0] < 0) a[get_global_id(0)] = 2 * get_group_id(0) * get_local_size(0) + get_local_id(0);
}

#define JOIN(a, b) a##b
kernel void bound_by_pasting(global int* a) { a[get_global_id(0)] = JOIN(gro, up)(); }
