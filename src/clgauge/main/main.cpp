#include "clgauge/fixture/fixture.hpp"

int main(int argc, char** argv) { return clgauge::run_benchmarks(argc, argv); }
