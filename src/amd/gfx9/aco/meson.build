aco_generation_sources += files('wait_states.cpp')
