// A TMB template: logistic regression with one or more sets of random intercepts.
#include <TMB.hpp>

template <class Type>
Type objective_function<Type>::operator()() {
  DATA_VECTOR(y);
  DATA_MATRIX(X);
  DATA_IMATRIX(level);  // for each row, its indices into u
  DATA_IVECTOR(term);   // for each element of u, its index into log_sd
  PARAMETER_VECTOR(b);
  PARAMETER_VECTOR(log_sd);
  PARAMETER_VECTOR(u);

  vector<Type> eta = X * b, sd = exp(log_sd);
  Type total = 0;
  for (int j = 0; j < u.size(); j++) total += dnorm(u(j), Type(0), sd(term(j)), true);
  for (int i = 0; i < y.size(); i++) {
    for (int k = 0; k < level.cols(); k++) eta(i) += u(level(i, k));
    total += y(i) * eta(i) - log(1 + exp(eta(i)));
  }
  return -total;
}
