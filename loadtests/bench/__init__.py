"""The benchmarks of docs/hosts/reference/performance.md: python -m loadtests.bench --help"""
