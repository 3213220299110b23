"""The benchmarks of docs/performance.md: python -m loadtests.bench --help"""
