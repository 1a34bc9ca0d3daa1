bin_PROGRAMS = program
program_SOURCES = lib.c main.cpp
