/// \file
/// The oracle: models from files and arrays, and solve(), evaluate(), verify() and judge().
/// The textbook algorithms are in `dp/`, and the audit in `audit/`.
#pragma once

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/arrays.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/judge/judge.hpp"
#include "exactmdp/model/builder.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/oracle/bounded.hpp"
#include "exactmdp/oracle/solve.hpp"
