aco_generation_sources += files('delays.cpp', 'dual_issue.cpp', 'hazard_state.cpp', 'hazards.cpp')
