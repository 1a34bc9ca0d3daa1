CFLAGS = -O2 -MMD
CXXFLAGS = -O2 -MMD

program: lib.o main.o
	$(CXX) -o $@ $^

-include *.d
