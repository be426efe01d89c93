#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdio.h>

int main(void)
{
    LLVMModuleRef module = LLVMModuleCreateWithName("sum");
    LLVMTypeRef word = LLVMInt32Type(), parameters[] = {word, word};
    LLVMValueRef sum = LLVMAddFunction(module, "sum", LLVMFunctionType(word, parameters, 2, 0));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(sum, "entry"));
    LLVMBuildRet(builder, LLVMBuildAdd(builder, LLVMGetParam(sum, 0), LLVMGetParam(sum, 1), "r"));
    puts(LLVMPrintModuleToString(module));
    return LLVMVerifyModule(module, LLVMPrintMessageAction, NULL);
}
